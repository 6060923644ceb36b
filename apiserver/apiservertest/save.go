package apiservertest

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
)

const timelineFile = "timeline.html"

// Save writes two files into a folder, which it makes if need be, and replaces those of an earlier call.
// A test that fails under "go test -artifacts" saves them in its ArtifactDir by itself.
//
//   - timeline.html is the [History] as one page, with a lane for each actor.
//   - state.backup has the objects as they are now, Secrets too, for "coracle serve --from-backup".
func (e *Env) Save(dir string) {
	e.t.Helper()
	e.must(e.save(dir))
}

func (e *Env) save(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	timeline := filepath.Join(dir, timelineFile)
	return newfile.Write(timeline, true, func(f *os.File) error { return e.history.WriteTimeline(f, e.t.Name()) })
}

func keepsArtifacts() bool {
	f := flag.Lookup("test.artifacts")
	return f != nil && f.Value.String() == "true"
}
