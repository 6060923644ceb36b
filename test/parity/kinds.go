package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// builtinKinds is the verb kinds. specimens/README.md describes it.
func builtinKinds(args []string) error {
	target := launch.Target{ServiceAccounts: true, Flags: []string{"--allow-privileged=true"}}
	flags := flag.NewFlagSet("parity kinds", flag.ExitOnError)
	target.Bind(flags)
	p := plan{ways: allWays}
	flags.Uint64Var(&p.seed, "seed", 1, "seed of the variants")
	only := flags.String("only", "", "compare only these kinds, separated by commas")
	flags.IntVar(&p.n, "n", 10, "variants for every ten fields of a specimen, in each way of writing it")
	floor := flags.Float64("min", 1, "fraction of requests that must match in behaviour")
	flags.Func("specimens", "a folder of specimens, so named, to use in place of the built-in ones", func(dir string) error {
		specimenFiles = os.DirFS(filepath.Dir(filepath.Clean(dir)))
		_, err := fs.Stat(specimenFiles, settingFile)
		return err
	})
	flags.BoolVar(&p.managedFields, "managed-fields", false, "compare metadata.managedFields too")
	flags.BoolVar(&p.empties, "empties", false, "in place of random variants, send each list and map once as an empty one")
	flags.Func("ways", "send variants only in these ways, separated by commas", func(names string) (err error) {
		p.ways, err = chooseWays(names)
		return err
	})
	_ = flags.Parse(args)
	if target.Reference == "" || flags.NArg() > 0 || p.n < 0 || *floor < 0 || *floor > 1 {
		return errors.New("usage: parity kinds -reference DIR [-coracle BINARY] [-seed N] [-only KIND,...] [-ways WAY,...] [-n N|-empties] [-min FRACTION]")
	}

	as, err := release.Parse(cmp.Or(target.Release, release.All()[0].String()))
	if err != nil {
		return err
	}
	servers, err := startPair(target, "--controllers=-*") // the reference runs none either
	defer servers.stop()
	if err != nil {
		return err
	}
	kinds, err := servers.prepare(as)
	if err != nil {
		return err
	}
	if kinds, err = choose(kinds, *only); err != nil {
		return err
	}

	var wg sync.WaitGroup
	errs, slots := make([]error, len(kinds)), make(chan struct{}, 6)
	for i, b := range kinds {
		if !b.absent {
			slots <- struct{}{}
			wg.Go(func() {
				errs[i] = b.exercise(servers, p)
				<-slots
			})
		}
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return reportKinds(kinds, *floor)
}

// prepare finds the reference's kinds, and creates the setting on both servers.
func (p pair) prepare(as release.Release) ([]*builtin, error) {
	kinds, err := p[0].discover()
	if err != nil {
		return nil, err
	}
	served, err := p[1].discover()
	if err != nil {
		return nil, err
	}
	for _, b := range kinds {
		b.absent = !slices.ContainsFunc(served, func(other *builtin) bool { return other.String() == b.String() })
	}
	if err := p[0].readSchemas(kinds); err != nil {
		return nil, err
	}
	setting, err := loadSpecimens(kinds, as)
	if err != nil {
		return nil, err
	}
	for _, s := range setting {
		for _, r := range p.send("POST", s.kind.path(s.body), encode(s.body)) {
			if r.code != 201 {
				return nil, fmt.Errorf("%s: %s %s: %v", settingFile, s.kind.name, s.name, lookup(r.body, "message"))
			}
		}
	}
	time.Sleep(time.Second) // for the caches of the reference's admission plugins
	return slices.DeleteFunc(kinds, func(b *builtin) bool { return b.specimens == nil }), nil
}

func choose(kinds []*builtin, only string) (chosen []*builtin, err error) {
	if only == "" {
		return kinds, nil
	}
	for name := range strings.SplitSeq(only, ",") {
		named := slices.DeleteFunc(slices.Clone(kinds), func(b *builtin) bool { return !strings.EqualFold(b.name, name) })
		if len(named) == 0 {
			return nil, fmt.Errorf("the reference cannot create a kind named %q", name)
		}
		if !slices.Contains(chosen, named[0]) {
			chosen = append(chosen, named...)
		}
	}
	return chosen, nil
}
