// Command releases asks the reference of each release of Kubernetes for its default objects, feature gates and
// resources, and writes the product's tables of them. It then lists what each release changes. It runs in the folder test.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// A table is a file with the lines of all releases.
type table struct {
	title, path string
	record      func(server *launch.Server) ([]string, error) // nil for one that "go generate" writes
}

func tables() []table {
	return []table{
		{"resources", "../apiserver/workloads/testdata/discovery.txt", recordDiscovery},
		{"types", "../internal/object/codec/generated.txt", nil},
		{"feature gates", "../cmd/coracle/gates.txt", recordGates},
		{"roles", "../internal/access/rbac/defaults.tsv", recordRoles},
		{"priority and fairness", "../internal/serve/fairness/defaults.tsv", recordFairness},
	}
}

func main() {
	references := map[string]string{}
	flag.Func("reference", "`VERSION=FOLDER` of etcd and kube-apiserver, such as 1.34.3=bin; one for each reference", func(value string) error {
		version, folder, ok := strings.Cut(value, "=")
		if !ok {
			return errors.New("it is not VERSION=FOLDER")
		}
		references[version] = folder
		return nil
	})
	flag.Parse()
	if err := run(references); err != nil {
		log.Fatal(err)
	}
}

func run(references map[string]string) error {
	recorded := map[release.Release]map[string][]string{}
	for _, r := range release.All() {
		if references[r.Reference] == "" {
			return fmt.Errorf("Kubernetes %s needs -reference %s=FOLDER", r, r.Reference) //nolint:staticcheck // a name
		}
		var err error
		if recorded[r], err = recordAll(launch.Target{Reference: references[r.Reference], Release: r.String()}); err != nil {
			return fmt.Errorf("as %s: %w", r, err)
		}
	}
	for _, t := range tables() {
		if t.record == nil {
			continue
		}
		text := release.Merge(func(r release.Release) []string { return recorded[r][t.path] })
		if err := os.WriteFile(t.path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return listChanges()
}

// recordAll returns the lines of each table, by its path.
func recordAll(target launch.Target) (map[string][]string, error) {
	server, err := launch.Start(target)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	lines := map[string][]string{}
	for _, t := range tables() {
		if t.record == nil {
			continue
		}
		if lines[t.path], err = t.record(server); err != nil {
			return nil, fmt.Errorf("%s: %w", t.title, err)
		}
	}
	return lines, nil
}

// listChanges prints the lines that each release adds to the tables, and those that it takes from them.
func listChanges() error {
	for _, r := range release.All()[1:] {
		for _, t := range tables() {
			text, err := os.ReadFile(t.path)
			if err != nil {
				return err
			}
			var holder string // the type whose fields are indented below it
			for span, line := range release.Lines(string(text)) {
				line, _, _ = strings.Cut(line, "\t{")
				if field, ok := strings.CutPrefix(line, "\t"); ok {
					line = holder + "." + field
				} else {
					holder, _, _ = strings.Cut(line, " ")
				}
				if span.Since == r.Minor {
					fmt.Printf("%s %s: + %s\n", r, t.title, line)
				} else if span.Until == r.Minor-1 {
					fmt.Printf("%s %s: - %s\n", r, t.title, line)
				}
			}
		}
	}
	return nil
}
