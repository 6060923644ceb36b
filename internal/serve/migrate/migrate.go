// Package migrate runs a server's migration at a client's request. The request is a POST with the parameter
// resource, which may be repeated or left out. The answer is a line of JSON for each step.
package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/upgrade"
)

// Path is where a server offers its migration.
const Path = "/migrate"

// A step is one line of the answer. The last has Finished, and an Error if the migration failed.
type step struct {
	Done     int    `json:"done"`
	Total    int    `json:"total"`
	Finished bool   `json:"finished,omitempty"`
	Error    string `json:"error,omitempty"`
}

// Serve checks no permission. The migration is interrupted if the client goes.
func Serve(w http.ResponseWriter, r *http.Request, e *engine.Engine) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "only POST starts a migration", http.StatusMethodNotAllowed)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	w.Header().Set("Content-Type", "application/jsonl")
	var last step
	send := func() {
		if json.NewEncoder(w).Encode(last) != nil {
			cancel()
		}
		_ = http.NewResponseController(w).Flush() // not every writer can
	}
	err := upgrade.Migrate(ctx, e, upgrade.Options{Resources: r.URL.Query()["resource"], Progress: func(done, total int) {
		last.Done, last.Total = done, total
		send()
	}})
	last.Finished = true
	if err != nil {
		last.Error = err.Error()
	}
	send()
}

// Follow reads an answer, passes its steps to progress, and returns the migration's error.
func Follow(answer io.Reader, progress func(done, total int)) error {
	for lines := json.NewDecoder(answer); ; {
		var next step
		if err := lines.Decode(&next); err != nil {
			return fmt.Errorf("the migration was interrupted, and goes on when it is run again: %w", err)
		}
		progress(next.Done, next.Total)
		switch {
		case next.Error != "":
			return errors.New(next.Error)
		case next.Finished:
			return nil
		}
	}
}
