package newfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestWrite(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("failed midway")
	path := filepath.Join(dir, "file")
	for _, step := range []struct {
		text          string
		replace       bool
		fails, result error
		holds         string
	}{
		{"first", false, nil, nil, "first"},
		{"unasked", false, nil, fs.ErrExist, "first"},
		{"half", true, failure, failure, "first"},
		{"second", true, nil, nil, "second"},
	} {
		err := Write(path, step.replace, func(f *os.File) error {
			_, err := f.WriteString(step.text)
			return errors.Join(err, step.fails)
		})
		data, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, step.result) || string(data) != step.holds || len(files) != 1 {
			t.Errorf("writing %q: %v, and %q in %v; want %v and %q", step.text, err, data, files, step.result, step.holds)
		}
	}
}
