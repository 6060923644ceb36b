package apiservertest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
)

const timelineFile, stateFile = "timeline.html", "state.backup"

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
	e.t.Helper()
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	err = errors.Join(
		newfile.Write(filepath.Join(dir, timelineFile), true, func(f *os.File) error { return e.history.WriteTimeline(f, e.t.Name()) }),
		newfile.Write(filepath.Join(dir, stateFile), true, func(f *os.File) error { return e.server.Backup(context.Background(), f) }),
	)
	if err == nil {
		advice := fmt.Sprintf("the timeline is %q. For kubectl, run this in its folder:\ncoracle serve --from-backup=%s --controllers='-*'", filepath.Join(dir, timelineFile), stateFile)
		e.t.Log(advice)
	}
	return err
}

// saveArtifacts saves a test that has failed, if the folder for it is kept.
func (e *Env) saveArtifacts() {
	e.t.Helper()
	if f := flag.Lookup("test.artifacts"); f == nil || f.Value.String() != "true" {
		e.t.Log(`"go test -artifacts" saves a timeline of this test, and its objects for kubectl`)
		return
	}
	dir, err := os.MkdirTemp(e.t.ArtifactDir(), "server") // a test may start several
	if err == nil {
		err = e.save(dir)
	}
	if err != nil {
		e.t.Errorf("apiservertest: %v", err)
	}
}
