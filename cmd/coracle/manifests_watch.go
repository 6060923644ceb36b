package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// savePause is how long after a change the files are read, so that an editor or git can finish writing them.
const savePause = 100 * time.Millisecond

// watch applies the paths again after each change, until stop is called. A mistake is logged, and changes nothing.
func (a *applier) watch(ctx context.Context) (stop func(), err error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("--watch: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { a.follow(ctx, watcher) })
	return func() {
		cancel()
		running.Wait()
		_ = watcher.Close() // it has written nothing
	}, nil
}

func (a *applier) follow(ctx context.Context, watcher *fsnotify.Watcher) {
	var due <-chan time.Time
	var lastFailure string
	for {
		// A file in a folder that is new to the watcher may have changed since it was read.
		if due == nil && a.watchFolders(watcher) {
			due = time.After(savePause)
		}
		select {
		case <-ctx.Done():
			return
		case <-due:
			due = nil
			changed, err := a.apply(ctx)
			if err == nil {
				lastFailure = ""
			} else if err.Error() != lastFailure && ctx.Err() == nil { // the log itself may be in a watched folder
				lastFailure = err.Error()
				a.log.Error("the manifests were not applied", "error", err)
			}
			if changed {
				a.log.Info("the manifests were applied again")
			}
			continue
		case <-watcher.Events:
		case <-watcher.Errors: // events may have been lost
		}
		if due == nil {
			due = time.After(savePause)
		}
	}
}

// watchFolders watches the folders that were read and those that hold the sources, since editors
// save a file by putting another in its place. It reports whether one of them is new.
func (a *applier) watchFolders(watcher *fsnotify.Watcher) (added bool) {
	folders := map[string]bool{}
	for _, source := range slices.Concat(a.paths, a.sources) {
		source, _ = filepath.Abs(source) // without a working folder there is nothing to watch
		target, err := filepath.EvalSymlinks(source)
		if err != nil {
			target = source
		}
		if parent, err := filepath.EvalSymlinks(filepath.Dir(source)); err == nil {
			folders[parent], folders[filepath.Dir(target)] = true, true
		}
		if info, err := os.Stat(target); err == nil && info.IsDir() {
			folders[target] = true
		}
	}
	for _, folder := range watcher.WatchList() {
		delete(folders, folder)
	}
	for folder := range folders {
		err := watcher.Add(folder)
		if err != nil && !a.unwatchable[folder] {
			a.unwatchable[folder] = true
			a.log.Warn("a folder cannot be watched", "folder", folder, "error", err)
		}
		added = added || err == nil
	}
	return added
}
