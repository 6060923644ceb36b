package apiserver_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// repeat joins n items, in each of which the format is given the item's number.
func repeat(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "%d", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

const (
	readObjects = 20
	// readItems is the length of each object's list. Decoding allocates for every item.
	readItems = 500
)

// A sink is a reply that counts its bytes. Once it has those that it wants, it ends the request.
type sink struct {
	httptest.ResponseRecorder
	got, want int
	cancel    func()
}

func (s *sink) Write(data []byte) (int, error) {
	if s.got += len(data); s.got >= s.want {
		s.cancel()
	}
	return len(data), nil
}

// readings fills a server, and gives use each sort of read, before a restart and after it.
func readings(t testing.TB, use func(name string, read func())) {
	dir := t.TempDir()
	config := apiserver.Config{Storage: openFile(t, dir), Controllers: []string{"-*"}}
	c := boot(t, config, gadgetCRD)
	from := c.want(200, "GET", gadgets, "").revision()
	spec := `"free":[` + repeat(readItems, `{"name":"item-%d"}`) + `]`
	for i := range readObjects {
		c.want(201, "POST", gadgets, gadget(fmt.Sprint("g", i), spec))
	}
	size := len(c.want(200, "GET", gadgets+"/g0", "").text) - 1
	for _, prefix := range []string{"", "restarted-"} {
		for _, r := range []struct {
			name, path string
			objects    int
		}{
			{"get", "/g0", 1}, {"list", "", readObjects}, {"selector", "?labelSelector=!a", readObjects},
			{"watch", "?watch=1&resourceVersion=" + from, readObjects},
		} {
			request := httptest.NewRequest("GET", gadgets+r.path, nil)
			request.Header.Set("Authorization", "Bearer "+c.RESTConfig().BearerToken)
			use(prefix+r.name, func() {
				ctx, cancel := context.WithCancel(t.Context())
				reply := &sink{want: size * r.objects, cancel: cancel}
				c.ServeHTTP(reply, request.WithContext(ctx))
				if reply.Code != http.StatusOK || reply.got < reply.want {
					t.Fatalf("%s: got %d with %d bytes, want %d", r.name, reply.Code, reply.got, reply.want)
				}
			})
		}
		check(t, c.Close())
		config.Storage = openFile(t, dir)
		c = boot(t, config)
	}
}

func TestReadsDecodeNoObject(t *testing.T) {
	readings(t, func(name string, read func()) {
		// A first read is measured, so that no cache can hide the decoding. Only the
		// get, a restarted server's first request, may compile the kind beforehand.
		measuring := strings.HasSuffix(name, "get")
		n := testing.AllocsPerRun(1, func() {
			if measuring {
				read()
			}
			measuring = true
		})
		if n >= readItems {
			t.Errorf("%s allocates %v times, enough to have decoded an object", name, n)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	readings(b, func(name string, read func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read()
			}
		})
	})
}

func TestOnlyLargeRepliesAreCompressed(t *testing.T) {
	c := boot(t, apiserver.Config{})
	for i := range 5 {
		c.want(201, "POST", configMaps, fmt.Sprintf(`{"metadata":{"name":"c%d"},"data":{"k":"%s"}}`, i, strings.Repeat("x", 100_000)))
	}
	for path, large := range map[string]bool{configMaps: true, configMaps + "?pretty=true": true, configMaps + "/c0": false} {
		plain, got := c.want(200, "GET", path, ""), c.want(200, "GET", path, "", "Accept-Encoding", "br, gzip")
		if plain.header.Get("Content-Encoding") != "" || (got.header.Get("Content-Encoding") == "gzip") != large {
			t.Fatalf("%s: the headers are %v, and with gzip allowed %v", path, plain.header, got.header)
		}
		if large {
			reader, err := gzip.NewReader(strings.NewReader(got.text))
			check(t, err)
			text, err := io.ReadAll(reader)
			check(t, err)
			got.text = string(text)
		}
		if strip := func(a answer) any { return a.object()["items"] }; len(got.text) < 100_000 || !jsonx.Equal(strip(got), strip(plain)) {
			t.Errorf("%s: the two replies differ", path)
		}
	}
}

func TestBookmarksCarryAQuietWatchForward(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{})
		synctest.Wait()
		path := configMaps + "?watch=1&timeoutSeconds=90&resourceVersion=" + c.want(200, "GET", configMaps, "").revision()
		began, with, without := time.Now(), c.watch(path+"&allowWatchBookmarks=true"), c.watch(path)
		for i, at := range []time.Duration{60 * time.Second, 90 * time.Second} {
			latest := c.want(201, "POST", inDefault+"secrets", named(fmt.Sprint("s", i))).revision()
			if kind, event := with(); kind != "BOOKMARK" || event.revision() != latest || time.Since(began) != at {
				t.Errorf("got %s %s after %v, want a bookmark at %s after %v", kind, event.text, time.Since(began), latest, at)
			}
		}
		if kind, _ := without(); kind != "" {
			t.Errorf("a watch that allows no bookmarks got %s", kind)
		}
	})
}

func TestOldRevisionsGet410AndFutureOnes504(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{})
		old := c.want(201, "POST", configMaps, named("a")).revision()
		c.want(201, "POST", configMaps, named("b"))
		page := configMaps + "?limit=1&continue="
		token := jsonx.String(c.want(200, "GET", page, "").object(), "metadata", "continue")
		c.want(200, "DELETE", configMaps+"/b", "")
		contains(t, c.want(200, "GET", page+token, "").text, `"name":"b"`)

		time.Sleep(6 * time.Minute)
		c.want(201, "POST", configMaps, named("c"))
		c.want(410, "GET", configMaps+"?resourceVersionMatch=Exact&resourceVersion="+old, "")
		_, event := c.watch(configMaps + "?watch=1&resourceVersion=" + old)()
		contains(t, event.text, `"code":410`, `"reason":"Expired"`)
		token = jsonx.String(c.want(410, "GET", page+token, "").object(), "metadata", "continue")
		contains(t, c.want(200, "GET", page+token, "").text, `"name":"c"`)

		for _, path := range []string{configMaps, configMaps + "/a"} {
			began := time.Now()
			a := c.want(504, "GET", path+"?resourceVersion=1000000", "")
			contains(t, a.text, "ResourceVersionTooLarge")
			if time.Since(began) != 3*time.Second || a.header.Get("Retry-After") != "1" {
				t.Errorf("%s: the 504 came after %v, with %v", path, time.Since(began), a.header)
			}
		}
	})
}
