package apiserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
)

const (
	inProtobuf = "application/vnd.kubernetes.protobuf"
	asTable    = ";as=Table;g=meta.k8s.io;v=v1"
	asMetadata = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

func (c *caller) direct(ctx context.Context, method, path, accept string) *http.Request {
	request := httptest.NewRequestWithContext(ctx, method, path, nil)
	request.Header.Set("Authorization", "Bearer "+c.RESTConfig().BearerToken)
	request.Header.Set("Accept", accept)
	return request
}

func annotated(name string, size int) string {
	return fmt.Sprintf(`{"metadata":{"name":%q,"annotations":{"a":%q}},"data":{"a":%[2]q}}`, name, strings.Repeat("x", size/2))
}

// A stalled reply takes its headers, and then no data until its request ends.
type stalled struct {
	httptest.ResponseRecorder
	ctx context.Context
}

func (s *stalled) Write([]byte) (int, error) {
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

// heldBy returns how much memory each of some stalled readers holds, once an earlier one has made what they share.
func (c *caller) heldBy(method, path, accept string) int {
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	heapWith := func(readers int) int {
		for range readers {
			go func() {
				defer func() { _ = recover() }() // the handler aborts its reply
				c.ServeHTTP(&stalled{ctx: ctx}, c.direct(ctx, method, path, accept))
			}()
		}
		synctest.Wait()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const readers = 4
	before := heapWith(1)
	return (heapWith(readers) - before) / readers
}

func TestSlowReadersHoldNoCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Controllers: []string{"-*"}})
		for i := range 40 {
			c.want(201, "POST", configMaps, annotated(fmt.Sprint("c", i), 100<<10))
		}
		for _, accept := range []string{
			"application/json", "application/json;pretty=1", "application/yaml", inProtobuf,
			"application/json" + asMetadata, inProtobuf + asMetadata, "application/yaml" + asTable,
		} {
			if n := c.heldBy("GET", configMaps, accept); n > 1<<20 {
				t.Errorf("a list of 4 MiB in %s holds %d bytes", accept, n)
			}
		}
		if n := c.heldBy("DELETE", configMaps+"?dryRun=All", inProtobuf); n > 1<<20 {
			t.Errorf("the deletion of 4 MiB holds %d bytes", n)
		}

		from := c.want(200, "GET", configMaps+"?limit=1", "").revision()
		c.want(201, "POST", configMaps, fmt.Sprintf(`{"metadata":{"name":"big"},"data":{"a":%q}}`, strings.Repeat("x", 900<<10)))
		c.want(200, "PATCH", configMaps+"/big", `{"data":{"b":"c"}}`)
		for _, accept := range []string{"application/json", inProtobuf} {
			for _, path := range []string{"/big", "?watch=1&resourceVersion=" + from} {
				if n := c.heldBy("GET", configMaps+path, accept); n > 200<<10 {
					t.Errorf("%s of 900 KiB in %s holds %d bytes", path, accept, n)
				}
			}
		}
	})
}

func TestAStreamedListIsTheWholeOneConverted(t *testing.T) {
	c := boot(t, apiserver.Config{})
	for i, text := range []string{"", "kept\n\n\n", "\nitems: []\n", strings.Repeat("many words ", 20000)} {
		for _, shape := range []string{"", asMetadata, asTable} {
			path := configMaps + "?includeObject=Object&labelSelector=a"
			plain := []byte(c.want(200, "GET", path, "", "Accept", "application/json"+shape).text)
			var indented bytes.Buffer
			check(t, json.Indent(&indented, bytes.TrimSpace(plain), "", "  "))
			inYAML, err := yaml.JSONToYAML(plain)
			check(t, err)
			for accept, want := range map[string]string{"application/json;pretty=1": indented.String(), "application/yaml": string(inYAML)} {
				got := c.want(200, "GET", path, "", "Accept", accept+shape).text
				if withoutAges(got) != withoutAges(want) {
					t.Errorf("%d objects in %s:\n%.2000s\nwant\n%.2000s", i, accept+shape, got, want)
				}
			}
		}
		for _, name := range []string{"a", "b"} {
			c.want(201, "POST", configMaps, fmt.Sprintf(`{"metadata":{"name":"%s%d","labels":{"a":"b"}},"data":{"z":%q}}`, name, i, text))
		}
	}
}

// withoutAges drops the digits, as an age may change between two requests, and so may a list's revision.
func withoutAges(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}

// protobufReadings fills a server with Pods, and gives use each sort of read in protobuf.
func protobufReadings(t testing.TB, count int, use func(name string, read func())) {
	const pods = inDefault + "pods"
	c := boot(t, apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Controllers: []string{"-*"}})
	c.do("POST", inDefault+"serviceaccounts", named("default"))
	from := c.want(200, "GET", pods, "").revision()
	for i := range count {
		c.want(201, "POST", pods, fmt.Sprintf(`{"metadata":{"name":"p%d"},"spec":{"nodeName":"n","containers":[{"name":"a","image":"a","env":[%s]}]}}`,
			i, repeat(20, `{"name":"VARIABLE_%d","value":"value-%d"}`)))
	}
	size := len(c.want(200, "GET", pods+"/p0", "", "Accept", inProtobuf).text) - 32
	for _, r := range []struct {
		name, path string
		objects    int
	}{
		{"get", "/p0", 1}, {"list", "", count}, {"selector", "?fieldSelector=spec.nodeName=n", count},
		{"streaming-list", "?watch=1", count}, {"watch", "?watch=1&resourceVersion=" + from, count},
	} {
		request := c.direct(t.Context(), "GET", pods+r.path, inProtobuf)
		use(r.name, func() {
			ctx, cancel := context.WithCancel(t.Context())
			reply := &sink{want: size * r.objects, cancel: cancel}
			c.ServeHTTP(reply, request.WithContext(ctx))
			if reply.Code != http.StatusOK || reply.got < reply.want {
				t.Fatalf("%s: got %d with %d bytes, want %d", r.name, reply.Code, reply.got, reply.want)
			}
		})
	}
}

func TestReadsInProtobufEncodeNothingTwice(t *testing.T) {
	const count = 200
	protobufReadings(t, count, func(name string, read func()) {
		if n := testing.AllocsPerRun(1, read); n >= count {
			t.Errorf("a second %s allocates %v times for %d Pods", name, n, count)
		}
	})
}

func BenchmarkReadInProtobuf(b *testing.B) {
	protobufReadings(b, 2000, func(name string, read func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			read()
			for b.Loop() {
				read()
			}
		})
	})
}
