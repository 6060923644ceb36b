package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"sigs.k8s.io/yaml"
)

// A document is one object read from a YAML file.
type document struct {
	project, file string
	body          object
}

// A kind is one CRD of the corpus, with its samples and what came of them.
type kind struct {
	document
	Group, Scope string
	Names        struct{ Kind, Plural string }
	Versions     []version

	samples   []document
	installed bool // on the reference
	outcomes  []outcome
}

type version struct {
	Name         string
	Served       bool
	Subresources struct{ Status *struct{} }
	Schema       struct{ OpenAPIV3Schema schema }
}

// An outcome is one request and how the two answers to it compare.
type outcome struct {
	request, stored    []byte // stored is the object that an update was sent against
	accepted           bool   // by the reference
	rules              []rule // those that the reference refused it for
	behaviour, wording string // the first difference
}

func corpus(args []string) error {
	var target launch.Target
	flags := flag.NewFlagSet("parity corpus", flag.ExitOnError)
	target.Bind(flags)
	seed := flags.Uint64("seed", 1, "seed of the mutants and generated objects")
	mutants := flags.Int("mutants", 3, "mutants of each sample; generated objects and updates grow with it")
	floor := flags.Float64("min", 100, "percentage of requests that must match in behaviour")
	_ = flags.Parse(args)
	if target.Reference == "" || flags.NArg() == 0 {
		return errors.New("usage: parity corpus -reference DIR [-coracle BINARY] [-seed N] [-mutants N] [-min PERCENT] FOLDER [FOLDER...]")
	}
	kinds, err := loadKinds(flags.Args())
	if err != nil {
		return err
	}

	servers, err := startPair(target)
	defer servers.stop()
	if err != nil {
		return err
	}
	if err := servers.install(kinds); err != nil {
		return err
	}

	var wg sync.WaitGroup
	slots := make(chan struct{}, 6)
	for _, k := range kinds {
		if k.installed {
			slots <- struct{}{}
			wg.Go(func() {
				stream := crc32.ChecksumIEEE([]byte(k.Names.Plural + "." + k.Group))
				k.exercise(servers, generator{rand.New(rand.NewPCG(*seed, uint64(stream)))}, *mutants)
				<-slots
			})
		}
	}
	wg.Wait()
	return reportCorpus(kinds, *floor)
}

var separator = regexp.MustCompile(`(?m)^---(\s.*)??$`)

// loadDocuments reads the YAML under folder, whose subfolders name the projects.
func loadDocuments(folder string) (docs []document, unreadable []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(file); err != nil || entry.IsDir() || ext != ".yaml" && ext != ".yml" {
			return err
		}
		project, _, nested := strings.Cut(file, "/")
		if !nested || project == "crds" || project == "samples" {
			project = filepath.Base(folder)
		}
		data, err := os.ReadFile(filepath.Join(folder, file))
		for _, text := range separator.Split(string(data), -1) {
			if data, err := yaml.YAMLToJSON([]byte(text)); err != nil {
				unreadable = append(unreadable, file)
			} else if body, ok := decode(data).(object); ok {
				docs = append(docs, document{project, file, body})
			}
		}
		return err
	})
	return docs, unreadable, err
}

// loadKinds finds the CRDs and their samples. No other document is ever sent.
func loadKinds(folders []string) (kinds []*kind, err error) {
	byKind := map[string][]document{}
	for _, folder := range folders {
		docs, unreadable, err := loadDocuments(folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", folder, err)
		}
		if unreadable != nil {
			fmt.Printf("%s: skipped %d documents that are not plain YAML, the first in %s\n", folder, len(unreadable), unreadable[0])
		}
		for _, doc := range docs {
			group, _, _ := strings.Cut(fmt.Sprint(doc.body["apiVersion"]), "/")
			key := fmt.Sprint(doc.body["kind"], ".", group)
			byKind[key] = append(byKind[key], doc)
		}
	}
	for _, doc := range byKind["CustomResourceDefinition.apiextensions.k8s.io"] {
		if lookup(doc.body, "spec.conversion") != nil {
			doc.body["spec"].(object)["conversion"] = object{"strategy": "None"} // so that no webhook is dialled
		}
		k := &kind{document: doc}
		if err := json.Unmarshal(encode(doc.body["spec"]), k); err != nil {
			return nil, fmt.Errorf("%s: %w", doc.file, err)
		}
		for i := range k.Versions {
			s := &k.Versions[i].Schema.OpenAPIV3Schema
			s.prepare(nil)
			for _, key := range headKeys {
				delete(s.Properties, key)
			}
		}
		k.samples = byKind[k.Names.Kind+"."+k.Group]
		kinds = append(kinds, k)
	}
	if kinds == nil {
		return nil, errors.New("no CRD found")
	}
	return kinds, nil
}

// install creates the CRDs on both servers and waits until the reference serves
// them. Only a refusal's body is compared.
func (p pair) install(kinds []*kind) error {
	replies := make([][2]reply, len(kinds))
	var took [2]time.Duration
	var errs [2]error
	both(func(side int) {
		v, began, paths := p[side], time.Now(), []string{"/api/v1/namespaces/default"}
		for i, k := range kinds {
			r := v.send("POST", crdPath, encode(k.body), Step{})
			if r.code == 201 {
				r.body = nil
				for _, version := range k.Versions {
					if version.Served {
						paths = append(paths, k.path(version.Name))
					}
				}
			}
			replies[i][side] = r
		}
		for _, path := range paths {
			for v.reference && v.send("GET", path, nil, Step{}).code != 200 {
				time.Sleep(50 * time.Millisecond)
				if time.Since(began) > 5*time.Minute {
					errs[side] = fmt.Errorf("the reference never served %s", path)
					return
				}
			}
		}
		took[side] = time.Since(began)
	})
	for i, k := range kinds {
		k.installed = k.record("CRD "+k.file, outcome{request: encode(k.body)}, replies[i])
	}
	fmt.Printf("the CRDs took the reference %.1f s to install, the other server %.1f s\n", took[0].Seconds(), took[1].Seconds())
	return errors.Join(errs[:]...)
}

func (k *kind) path(version string) string {
	if k.Scope == "Namespaced" {
		version += "/namespaces/default"
	}
	return "/apis/" + k.Group + "/" + version + "/" + k.Names.Plural
}

// exercise sends k's requests one at a time: dry-run creates first, then real
// creates of some accepted objects, each followed by dry-run updates.
func (k *kind) exercise(servers pair, g generator, mutants int) {
	servers = servers.fork()
	ask := func(label, method, path string, body object, stored []byte) (replies [2]reply, accepted bool) {
		request := encode(body)
		replies = servers.send(method, path, request)
		return replies, k.record(label+", "+method+" "+path, outcome{request: request, stored: stored}, replies)
	}
	accepted := map[string][]object{}
	try := func(label, version, query string, body object) {
		if _, ok := ask(label, "POST", k.path(version)+"?dryRun=All"+query, body, nil); ok {
			accepted[version] = append(accepted[version], body)
		}
	}

	for _, sample := range k.samples {
		// The name is fixed because a generated one would show in refusals.
		meta, _ := sample.body["metadata"].(object)
		meta = with(meta, "name", cmp.Or(meta["name"], any("sample")))
		delete(meta, "namespace")
		body := with(sample.body, "metadata", meta)
		_, name, _ := strings.Cut(fmt.Sprint(body["apiVersion"]), "/")
		try(sample.file, name, "", body)
		if i := slices.IndexFunc(k.Versions, func(v version) bool { return v.Name == name && v.Served }); i >= 0 {
			for range mutants {
				mutant, how := g.mutant(body, &k.Versions[i].Schema.OpenAPIV3Schema, false)
				try(sample.file+" with "+how, name, pick(g, []string{"", "", "&fieldValidation=Strict"}), mutant)
			}
		}
	}
	for _, v := range k.Versions {
		for i := 0; v.Served && i < 5*mutants; i++ {
			s, breadth := &v.Schema.OpenAPIV3Schema, float64(1+i%5)
			body := g.object(s, breadth)
			if spec := s.Properties["spec"]; spec != nil {
				body["spec"] = g.value(spec, breadth)
			}
			body["apiVersion"], body["kind"], body["metadata"] = k.Group+"/"+v.Name, k.Names.Kind, object{"name": "generated"}
			try("generated", v.Name, "", body)
		}
	}
	for _, v := range k.Versions {
		s, candidates := &v.Schema.OpenAPIV3Schema, accepted[v.Name]
		for n, i := range g.Perm(len(candidates))[:min(len(candidates), mutants)] {
			name := fmt.Sprint("stored-", v.Name, "-", n)
			body := with(candidates[i], "metadata", object{"name": name})
			replies, ok := ask("stored", "POST", k.path(v.Name), body, nil)
			if !ok {
				continue
			}
			for side, r := range replies {
				servers[side].vars["STOREDVERSION"] = lookup(r.body, "metadata.resourceVersion")
			}
			stored, path := encode(body), k.path(v.Name)+"/"+name
			current := with(replies[0].body.(object), "metadata", object{"name": name, "resourceVersion": "$STOREDVERSION"})
			for range 4 {
				mutant, how := g.mutant(current, s, true)
				ask(how, "PUT", path+"?dryRun=All", mutant, stored)
			}
			if v.Subresources.Status != nil {
				ask("generated status", "PUT", path+"/status?dryRun=All", with(current, "status", g.object(s.child("status"), 3)), stored)
			}
		}
	}
}

// record compares the replies to o's request and says whether the reference accepted it.
func (k *kind) record(label string, o outcome, replies [2]reply) bool {
	var answers [2][]Answer
	for side, r := range replies {
		norm := &normaliser{false, map[string]string{}, map[string]map[string]int{}}
		answers[side] = []Answer{{label, r.code, slices.Sorted(slices.Values(r.warnings)), norm.body(Step{}, r.code, r.body)}}
	}
	o.behaviour = strings.TrimPrefix(firstDifference(answers[0], answers[1], behaviour), "step 1 ")
	o.wording = strings.TrimPrefix(firstDifference(answers[0], answers[1], wording), "step 1 ")
	if o.accepted = replies[0].code/100 == 2; !o.accepted {
		causes := fmt.Sprint(lookup(replies[0].body, "details.causes.*.message"))
		for _, v := range k.Versions {
			for _, r := range v.Schema.OpenAPIV3Schema.all {
				if strings.Contains(causes, ": "+strings.TrimSpace(cmp.Or(r.Message, r.Rule))) {
					o.rules = append(o.rules, r)
				}
			}
		}
	}
	k.outcomes = append(k.outcomes, o)
	return o.accepted
}

func reportCorpus(kinds []*kind, floor float64) error {
	var total, same, sameWords, accepted, byRule, byTransition, crds int
	count := func(n *int, when bool) {
		if when {
			*n++
		}
	}
	type finding struct {
		line string
		outcome
	}
	var behaviours, wordings []finding
	for _, k := range kinds {
		count(&crds, k.installed)
		for _, o := range k.outcomes {
			total++
			count(&same, o.behaviour == "")
			count(&sameWords, o.behaviour == "" && o.wording == "")
			count(&accepted, o.accepted)
			count(&byRule, o.rules != nil)
			count(&byTransition, o.stored != nil && slices.ContainsFunc(o.rules, rule.transition))
			if o.behaviour != "" {
				behaviours = append(behaviours, finding{fmt.Sprint("BEHAVIOUR ", k.project, " ", k.Names.Kind, " ", o.behaviour), o})
			} else if o.wording != "" {
				wordings = append(wordings, finding{fmt.Sprint("wording   ", k.project, " ", k.Names.Kind, " ", o.wording), o})
			}
		}
	}
	// Of too many, an even spread is shown, so that one kind does not fill the list.
	var shown []finding
	for _, all := range [][]finding{behaviours, wordings} {
		for i, n := 0, min(len(all), 30-len(shown)); i < n; i++ {
			shown = append(shown, all[i*len(all)/n])
		}
	}
	dir := sync.OnceValues(func() (string, error) { return os.MkdirTemp("", "parity-corpus-") })
	for i, f := range shown {
		dir, err := dir()
		if err != nil {
			return err
		}
		saved, err := saveRequest(filepath.Join(dir, fmt.Sprint(i+1)), f.request, f.stored)
		if err != nil {
			return err
		}
		fmt.Printf("%s\n          sent %s\n", f.line, saved)
	}
	if hidden := total - sameWords - len(shown); hidden > 0 {
		fmt.Printf("and %d more differences\n", hidden)
	}
	fmt.Printf("%d refusals quote a CEL rule, %d of them a transition rule\n", byRule, byTransition)
	summary := fmt.Sprintf("%d of %d requests match in behaviour, %d in wording too (%d accepted, %d refused, %d CRDs)",
		same, total, sameWords, accepted, total-accepted, crds)
	if 100*float64(same) < floor*float64(total) {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}
