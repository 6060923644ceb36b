package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// A recording is what a cluster made of a scenario.
type recording struct {
	digest string
	steps  []snapshot
}

// A snapshot is the state after a step.
type snapshot struct {
	title string
	state state
}

// A file of recordings has a line "=== NAME DIGEST" for each scenario, and "--- TITLE" for each step. Every other line
// has the name of an object, a tab, and the JSON merge patch that the step has made to it.
func recordingFile(file string) string { return strings.TrimSuffix(file, ".yaml") + ".recorded" }

func saveRecordings(file string, scenarios []*scenario, recordings map[string]recording) error {
	var out strings.Builder
	for _, sc := range scenarios {
		r, recorded := recordings[sc.Name]
		if !recorded {
			continue
		}
		fmt.Fprintf(&out, "=== %s %s\n", sc.Name, r.digest)
		var before state
		for _, step := range r.steps {
			fmt.Fprintf(&out, "--- %s\n", step.title)
			patch := mergePatch(before, step.state)
			for _, name := range sortedKeys(patch) {
				fmt.Fprintf(&out, "%s\t%s\n", name, encode(patch[name]))
			}
			before = step.state
		}
	}
	return os.WriteFile(recordingFile(file), []byte(out.String()), 0o644)
}

// loadRecordings returns a file's recordings by name, or none if it has not been recorded.
func loadRecordings(file string) (map[string]recording, error) {
	data, err := os.ReadFile(recordingFile(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	recordings := map[string]recording{}
	var name string
	var r recording
	var now state
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if header, ok := strings.CutPrefix(line, "=== "); ok {
			r, now = recording{}, nil
			name, r.digest, _ = strings.Cut(header, " ")
		} else if title, ok := strings.CutPrefix(line, "--- "); ok {
			r.steps = append(r.steps, snapshot{title, now})
		} else {
			key, encoded, _ := strings.Cut(line, "\t")
			var patch any
			if json.Unmarshal([]byte(encoded), &patch) != nil || r.steps == nil {
				return nil, fmt.Errorf("%s: the line %.80q is damaged", recordingFile(file), line)
			}
			now = merged(now, object{key: patch})
			r.steps[len(r.steps)-1].state = now
		}
		recordings[name] = r
	}
	return recordings, nil
}
