// Command parity records the reference's answers to scripted requests and
// compares another server's with them.
//
//	parity record -reference DIR [-release 1.NN] FILE.yaml...
//	parity check  -coracle BINARY [-release 1.NN] [-run REGEXP] FILE.yaml...
//	parity corpus -reference DIR [-coracle BINARY] [-seed N] [-mutants N] [-min PERCENT] FOLDER...
//	parity kinds  -reference DIR [-coracle BINARY] [-seed N] [-only KIND,...] [-ways WAY,...] [-n N|-empties] [-min FRACTION]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 && args[0] == "corpus" {
		return corpus(args[1:])
	}
	if len(args) > 0 && args[0] == "kinds" {
		return builtinKinds(args[1:])
	}
	if len(args) == 0 || !slices.Contains([]string{"record", "check"}, args[0]) {
		return errors.New("usage: parity record|check -coracle BINARY|-reference DIR [-run REGEXP] FILE.yaml..., or parity corpus|kinds")
	}
	recording := args[0] == "record"
	target := launch.Target{Controllers: true}
	flags := flag.NewFlagSet("parity", flag.ExitOnError)
	target.Bind(flags)
	filter := flags.String("run", "", "check only the cases whose name matches")
	floor := flags.Float64("min", 100, "percentage of cases that must match in behaviour")
	_ = flags.Parse(args[1:])
	selected, err := regexp.Compile(*filter)
	if err != nil {
		return err
	}
	if recording && (target.Reference == "" || *filter != "") {
		return errors.New("answers are recorded from -reference, a whole file at a time")
	}

	as, err := release.Parse(cmp.Or(target.Release, release.All()[0].String()))
	if err != nil {
		return err
	}

	var all []Case
	byFile, want := map[string][]Case{}, map[string][]Answer{}
	for _, file := range flags.Args() {
		if first, _ := homeOf(file); first.Minor > as.Minor {
			continue
		}
		if byFile[file], err = loadCases(file); err != nil {
			return err
		}
		var answers map[string][]Answer
		if !recording {
			if answers, err = answersAs(as.Minor, file); err != nil {
				return err
			}
		}
		for _, c := range byFile[file] {
			if _, taken := want[c.Name]; taken {
				return fmt.Errorf("%s: a second case is named %s", file, c.Name)
			}
			want[c.Name] = answers[c.Name]
			if selected.MatchString(c.Name) {
				all = append(all, c)
			}
		}
	}
	if recording && len(byFile) == 0 && flags.NArg() > 0 {
		return nil // all the cases begin with later releases
	}
	if len(all) == 0 {
		return errors.New("no case to run")
	}

	server, err := launch.Start(target)
	if err != nil {
		return err
	}
	defer server.Stop()
	got := playAll(server, target.Reference != "", all, want)
	if !recording {
		return report(all, want, got, *floor)
	}
	for file, cases := range byFile {
		err = errors.Join(err, saveAs(as, file, cases, got))
	}
	fmt.Printf("recorded %d cases\n", len(all))
	return err
}

func playAll(server *launch.Server, reference bool, cases []Case, want map[string][]Answer) map[string][]Answer {
	var mu sync.Mutex
	var wg sync.WaitGroup
	got, slots := map[string][]Answer{}, make(chan struct{}, 12)
	for _, c := range cases {
		slots <- struct{}{}
		wg.Go(func() {
			answers := play(server, reference, c, want[c.Name])
			mu.Lock()
			defer mu.Unlock()
			got[c.Name] = answers
			<-slots
		})
	}
	wg.Wait()
	return got
}

func report(cases []Case, want, got map[string][]Answer, floor float64) error {
	var same, sameWords int
	for _, c := range cases {
		if d := firstDifference(want[c.Name], got[c.Name], behaviour); d != "" {
			fmt.Printf("BEHAVIOUR %s %s\n", c.Name, d)
			continue
		}
		same++
		if d := firstDifference(want[c.Name], got[c.Name], wording); d != "" {
			fmt.Printf("wording   %s %s\n", c.Name, d)
			continue
		}
		sameWords++
	}
	summary := fmt.Sprintf("%d of %d cases match in behaviour, %d in wording too", same, len(cases), sameWords)
	if 100*float64(same) < floor*float64(len(cases)) {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}

func firstDifference(want, got []Answer, view func(Answer) any) string {
	if len(want) != len(got) {
		return fmt.Sprintf("has %d steps but %d recorded answers", len(got), len(want))
	}
	for i := range want {
		if want[i].Code != got[i].Code {
			return fmt.Sprintf("step %d (%s): want HTTP %d, got %d %.300s", i+1, want[i].Step, want[i].Code, got[i].Code, encode(got[i].Body))
		}
		if d := difference("", view(want[i]), view(got[i])); d != "" {
			return fmt.Sprintf("step %d (%s): %s", i+1, want[i].Step, d)
		}
	}
	return ""
}
