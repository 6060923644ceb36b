// Package health serves /healthz, /livez and /readyz, and the kind ComponentStatus.
package health

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A Check is one condition of the server's health. Run returns nil if it holds.
type Check struct {
	Name string
	// Unlisted checks answer at their own paths only, and do not count towards the whole.
	Unlisted bool
	Run      func(ctx context.Context) error
}

// Serves reports whether a path is one of the three, or lies below one.
func Serves(path string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return name == "healthz" || name == "livez" || name == "readyz"
}

// Handler serves /NAME with all checks, and /NAME/CHECK with each. A reason
// is shown only by the latter, which anonymous users may not ask.
func Handler(name string, checks ...Check) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		single, ok := strings.CutPrefix(r.URL.Path, "/"+name+"/")
		if !ok {
			serveAll(w, r, name, checks)
			return
		}
		i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == single })
		if i < 0 {
			http.NotFound(w, r)
		} else if err := checks[i].Run(r.Context()); err != nil {
			http.Error(w, "internal server error: "+err.Error(), http.StatusInternalServerError)
		} else {
			writeText(w, "ok")
		}
	})
}

func serveAll(w http.ResponseWriter, r *http.Request, name string, checks []Check) {
	query := r.URL.Query()
	excluded := map[string]bool{}
	for _, names := range query["exclude"] {
		for name := range strings.SplitSeq(names, ",") {
			excluded[strings.TrimSpace(name)] = true
		}
	}
	report, failed := "", false
	for _, c := range checks {
		switch {
		case excluded[c.Name]:
			report += "[+]" + c.Name + " excluded: ok\n"
		case c.Unlisted:
		case c.Run(r.Context()) != nil:
			report, failed = report+"[-]"+c.Name+" failed: reason withheld\n", true
		default:
			report += "[+]" + c.Name + " ok\n"
		}
		delete(excluded, c.Name)
	}
	var unknown []string
	for name := range excluded {
		unknown = append(unknown, strconv.Quote(name))
	}
	slices.Sort(unknown)
	if len(unknown) > 0 {
		report += "warn: some health checks cannot be excluded: no matches for " + strings.Join(unknown, ",") + "\n"
	}
	switch {
	case failed:
		http.Error(w, fmt.Sprintf("%s%s check failed", report, name), http.StatusInternalServerError)
	case query.Has("verbose"):
		writeText(w, report+name+" check passed\n")
	default:
		writeText(w, "ok")
	}
}

func writeText(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write([]byte(text)) // the client has gone
}
