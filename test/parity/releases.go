package main

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// The cases of the oldest release lie in one folder, and those that begin with a later one in a folder
// inside it that has the release's name. A file's answers are those of the release that it begins with.
// Each later release keeps only the steps that it answers otherwise than the one before, in its changesFile.
const changesFile = "changes.jsonl"

// homeOf returns the release that a file of cases begins with, and the folder of the oldest release's cases.
func homeOf(file string) (first release.Release, root string) {
	folder := filepath.Dir(file)
	if r, err := release.Parse(filepath.Base(folder)); err == nil {
		return r, filepath.Dir(folder)
	}
	return release.All()[0], folder
}

func loadChanges(root string, r release.Release) ([]recorded, error) {
	changes, err := loadLines(filepath.Join(root, r.String(), changesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return changes, err
}

// answersAs returns the answers to a file's cases in the release with a minor number.
func answersAs(minor int, file string) (map[string][]Answer, error) {
	answers, err := loadAnswers(file)
	first, root := homeOf(file)
	for _, r := range release.All() {
		if err != nil || r.Until(first.Minor) || r.Minor > minor {
			continue
		}
		var changes []recorded
		changes, err = loadChanges(root, r)
		for _, change := range changes {
			if steps := answers[change.Case]; change.Number >= 1 && change.Number <= len(steps) {
				steps[change.Number-1] = change.Answer
			}
		}
	}
	return answers, err
}

// saveAs records the answers of a release to a file's cases.
func saveAs(r release.Release, file string, cases []Case, got map[string][]Answer) error {
	first, root := homeOf(file)
	if r == first {
		return saveAnswers(file, cases, got)
	}
	before, err := answersAs(r.Minor-1, file)
	if err != nil {
		return err
	}
	changes, err := loadChanges(root, r)
	if err != nil {
		return err
	}
	for _, c := range cases {
		changes = slices.DeleteFunc(changes, func(change recorded) bool { return change.Case == c.Name })
		for i, a := range got[c.Name] {
			if i >= len(before[c.Name]) || !bytes.Equal(encode(a), encode(before[c.Name][i])) {
				changes = append(changes, recorded{c.Name, i + 1, a})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b recorded) int { return cmp.Compare(a.Case, b.Case) })
	if err := os.MkdirAll(filepath.Join(root, r.String()), 0o755); err != nil {
		return err
	}
	return saveLines(filepath.Join(root, r.String(), changesFile), changes)
}
