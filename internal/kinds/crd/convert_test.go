package crd_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const byService = `conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: ops, name: hook}}}}`

func withHook(t *testing.T, hook http.HandlerFunc) *server {
	s := start(t, apiserver.Config{Outbound: apiserver.Outbound{ServiceHandlers: map[string]http.Handler{"ops/hook": hook}}})
	s.want(201, "POST", crds, definition("widgets", "Widget", byService))
	s.want(201, "POST", widgets, widget("a", "spec: {size: 1}"))
	s.want(201, "POST", widgets, widget("b", "spec: {size: 2}"))
	return s
}

// counting returns a webhook that converts, and counts its calls.
func counting(calls *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		body, _ := io.ReadAll(r.Body)
		review, _ := jsonx.DecodeObject(body)
		request := jsonx.Map(review, "request")
		for _, object := range jsonx.Maps(request, "objects") {
			object["apiVersion"], object["converted"] = request["desiredAPIVersion"], true
		}
		review["response"] = kind.Object{"uid": request["uid"], "convertedObjects": request["objects"], "result": kind.Object{"status": "Success"}}
		_, _ = w.Write(jsonx.Append(nil, review))
	}
}

func TestAWriteIsConvertedOnceForAllReaders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		convert := counting(&calls)
		s := withHook(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second)
			convert(w, r)
		})
		var streams []*bufio.Reader
		for range 10 {
			response, err := s.Open("GET", widgetsV2+"?watch=1", "")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = response.Body.Close() }()
			streams = append(streams, bufio.NewReader(response.Body))
		}
		s.want(200, "PATCH", widgets+"/a", `{spec: {size: 3}}`)
		s.want(200, "PATCH", widgets+"/a", `{spec: {size: 4}}`)
		s.want(200, "DELETE", widgets+"/b", "")
		for _, events := range streams {
			for _, want := range []string{"ADDED", "ADDED", "MODIFIED", "MODIFIED", "DELETED"} {
				if event, _ := events.ReadString('\n'); !strings.Contains(event, want) || !strings.Contains(event, `"converted":true`) {
					t.Fatalf("got %s, want %s and converted", event, want)
				}
			}
		}
		s.want(200, "GET", widgetsV2, "")
		s.want(200, "GET", widgetsV2+"/a?resourceVersion=0", "")
		if calls.Load() != 3 {
			t.Errorf("%d calls, want one for the first objects and one for each patch", calls.Load())
		}
	})
}

func TestAListIsConvertedInOneCall(t *testing.T) {
	var calls atomic.Int32
	s := withHook(t, counting(&calls))
	items := jsonx.Maps(s.want(200, "GET", widgetsV2, ""), "items")
	if len(items) != 2 || calls.Load() != 1 {
		t.Fatalf("%d items took %d calls, want 2 in 1", len(items), calls.Load())
	}
	wantField(t, items[1], "converted", "true")
}

func TestABrokenWebhookFailsOnlyItsRequest(t *testing.T) {
	say := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	for _, tc := range []struct {
		name, want string
		hook       http.HandlerFunc
	}{
		{"hangs", "context deadline exceeded", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"panics", "panicked: oops", func(http.ResponseWriter, *http.Request) { panic("oops") }},
		{"is not found", "could not find the requested resource", http.NotFound},
		{"answers text", "the reply is not a ConversionReview", say("fine")},
		{"answers another type", "expected webhook response of", say(`{"kind":"Status"}`)},
		{"answers no response", "no response provided", say(`{"apiVersion":"apiextensions.k8s.io/v1","kind":"ConversionReview"}`)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := withHook(t, tc.hook)
				s.wantMessage(500, "PATCH", widgetsV2+"/a", `{spec: {size: 9}}`, tc.want)
				wantField(t, s.want(200, "GET", widgets+"/a", ""), "spec.size", "1")
			})
		})
	}
}

func TestAnUnknownServiceSaysHowToNameIt(t *testing.T) {
	s := start(t, apiserver.Config{})
	s.want(201, "POST", crds, definition("widgets", "Widget", byService))
	s.want(201, "POST", widgets, widget("a", ""))
	s.wantMessage(500, "GET", widgetsV2+"/a", "", "--service-address=ops/hook=HOST:PORT")
}

func TestAFunctionIsHeldToTheRulesOfAWebhook(t *testing.T) {
	convert := func(_ context.Context, c *kind.Conversion) error {
		meta := jsonx.Map(c.Objects[0], "metadata")
		switch meta["name"] {
		case "labelled":
			meta["labels"], meta["generation"] = map[string]string{"via": "go"}, 77
		case "renamed":
			meta["name"] = "other"
		case "dropped":
			c.Objects = nil
		case "emptied":
			c.Objects[0] = nil
		default:
			return errors.New("not today")
		}
		return nil
	}
	s := start(t, apiserver.Config{Definitions: apiserver.Definitions{
		Conversions: map[string]func(context.Context, *kind.Conversion) error{"widgets.example.com": convert},
	}})
	s.want(201, "POST", crds, definition("widgets", "Widget", byService))
	for name, want := range map[string]string{
		"renamed": "must have the same name", "emptied": "must have the same name", "dropped": "returned 0 objects", "failed": "not today",
	} {
		s.want(201, "POST", widgets, widget(name, ""))
		s.wantMessage(500, "GET", widgetsV2+"/"+name, "", want)
	}
	s.want(201, "POST", widgets, widget("labelled", ""))
	labelled := s.want(200, "GET", widgetsV2+"/labelled", "")
	wantField(t, labelled, "metadata.labels", `{"via":"go"}`)
	wantField(t, labelled, "metadata.generation", "1")
}

func TestALabelSelectorSeesTheLabelsOfItsVersion(t *testing.T) {
	relabel := func(_ context.Context, c *kind.Conversion) error {
		for _, object := range c.Objects {
			jsonx.Set(object, kind.Object{"version": path.Base(c.To)}, "metadata", "labels")
		}
		return nil
	}
	s := start(t, apiserver.Config{Definitions: apiserver.Definitions{Conversions: map[string]func(context.Context, *kind.Conversion) error{"widgets.example.com": relabel}}})
	s.want(201, "POST", crds, definition("widgets", "Widget", ""))
	s.want(201, "POST", widgets, widget("a, labels: {version: v1}", ""))
	for query, want := range map[string]int{
		widgets + "?labelSelector=version=v1": 1, widgetsV2 + "?labelSelector=version=v1": 0, widgetsV2 + "?labelSelector=version=v2": 1,
	} {
		if got := len(jsonx.List(s.want(200, "GET", query, ""), "items")); got != want {
			t.Errorf("%s lists %d objects, want %d", query, got, want)
		}
	}
}
