package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// object has the fields read from a Widget, a list or a Status.
type object struct {
	Kind     string
	Code     int
	Metadata struct {
		Name, Continue  string
		ResourceVersion uint64 `json:",string"`
	}
	Spec struct {
		Note     string
		Counter  int
		Settings map[string]string
	}
	Items []object
}

func (o object) version() version { return version{o.Metadata.ResourceVersion, o.Spec.Note} }

func fetch(ctx context.Context, c *workload.Client, r workload.Request, want int) (o object, err error) {
	answer, err := c.Do(ctx, r, want)
	if err == nil {
		err = json.Unmarshal(answer, &o)
	}
	return o, err
}

func path(name string) string { return workload.Widgets + "/" + name }

// write makes a change and returns it with the revision it was given.
func write(ctx context.Context, c *workload.Client, w change) (change, error) {
	r, want := workload.Post(workload.Widgets, workload.Widget(w.Name, 0, w.Note)), http.StatusCreated
	switch w.Type {
	case modified:
		r, want = workload.Patch(path(w.Name), fmt.Appendf(nil, `{"spec":{"note":%q}}`, w.Note)), http.StatusOK
	case deleted:
		_, err := c.Do(ctx, workload.Delete(path(w.Name)), http.StatusOK)
		return w, err
	}
	o, err := fetch(ctx, c, r, want)
	w.Revision = o.Metadata.ResourceVersion
	return w, err
}

// list reads the current objects in pages of limit, or at once if that is 0.
func list(ctx context.Context, c *workload.Client, limit int) (snapshot, error) {
	s, token := snapshot{objects: state{}}, ""
	for range 10000 {
		page, err := fetch(ctx, c, workload.Get(fmt.Sprintf("%s?limit=%d&continue=%s", workload.Widgets, limit, url.QueryEscape(token))), http.StatusOK)
		if err != nil {
			return s, err
		}
		if token == "" {
			s.revision = page.Metadata.ResourceVersion
		}
		if page.Metadata.ResourceVersion != s.revision || limit > 0 && len(page.Items) > limit {
			return s, fmt.Errorf("a list at revision %d with limit %d has a page of %d at revision %d",
				s.revision, limit, len(page.Items), page.Metadata.ResourceVersion)
		}
		for _, o := range page.Items {
			if _, twice := s.objects[o.Metadata.Name]; twice {
				return s, fmt.Errorf("a list has %s twice", o.Metadata.Name)
			}
			s.objects[o.Metadata.Name] = o.version()
		}
		if token = page.Metadata.Continue; token == "" {
			return s, nil
		}
	}
	return s, errors.New("a list has no last page")
}

// awaitList is list for a server or CRD that may not be serving yet.
func awaitList(ctx context.Context, c *workload.Client) (s snapshot, err error) {
	err = workload.Await(ctx, func() (err error) {
		s, err = list(ctx, c, 0)
		return err
	})
	return s, err
}

// errWrongEvent marks a stream that is wrong, as opposed to interrupted.
var errWrongEvent = errors.New("wrong event")

// follow adds events to s, resuming whenever the server ends the watch, until
// the object named end is created. An error event becomes a StatusError.
func (s *stream) follow(ctx context.Context, c *workload.Client, end string) error {
	reached := errors.New("reached")
	for range 1000 {
		err := c.Watch(ctx, workload.Widgets, s.last(), nil, func(line []byte) error {
			var e struct {
				Type   string
				Object object
			}
			if err := json.Unmarshal(line, &e); err != nil {
				return fmt.Errorf("%w: %v", errWrongEvent, err)
			}
			if e.Type == "ERROR" {
				return &workload.StatusError{Code: e.Object.Code, Text: fmt.Sprintf("in a watch: %.300s", line)}
			}
			event := change{e.Type, e.Object.Metadata.Name, e.Object.version()}
			if event.Revision <= s.last() {
				return fmt.Errorf("%w: %v after revision %d", errWrongEvent, event, s.last())
			}
			s.events = append(s.events, event)
			if event.Name == end {
				return reached
			}
			return nil
		})
		if errors.Is(err, reached) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errors.New("the server ended one watch 1000 times")
}
