// Package clustertest starts simulated clusters in synctest bubbles, for the tests of their controllers.
// A cluster is whole, or has only the parts that a test gives it.
package clustertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// The paths of the collections that tests mostly use. Each ends with a slash.
const (
	Default = "/api/v1/namespaces/default/"
	Pods    = Default + "pods/"
	Nodes   = "/api/v1/nodes/"
)

// A Cluster is a server with the workload kinds. Its methods return once it has come to rest, and end the test on any error.
type Cluster struct {
	*servertest.Server
	Scripts *cluster.Scripts // nil without a kubelet
	parts   []kind.Part
	t       *testing.T
}

// Run runs a test in a bubble, with a new cluster.
func Run(t *testing.T, nodes int, test func(t *testing.T, c *Cluster)) {
	synctest.Test(t, func(t *testing.T) { test(t, Start(t, nodes, apiserver.Config{})) })
}

// RunPart runs a test in a bubble, with one part in place of the whole cluster. There is no scheduler
// and no kubelet, so the test writes the status of Pods itself, and decides what happens when.
func RunPart(t *testing.T, p part.Part, test func(t *testing.T, c *Cluster)) {
	synctest.Test(t, func(t *testing.T) {
		c := &Cluster{t: t, parts: []kind.Part{&part.Builder{Build: func(*part.Env) part.Part { return p }}}}
		c.start(apiserver.Config{})
		test(t, c)
	})
}

// Start adds the workload kinds and a cluster to a Config, and starts it. It must be called in a bubble.
func Start(t *testing.T, nodes int, config apiserver.Config) *Cluster {
	t.Helper()
	c := &Cluster{Scripts: &cluster.Scripts{}, t: t}
	c.parts = append([]kind.Part{cluster.Part(cluster.Options{Nodes: nodes, Scripts: c.Scripts})}, config.Parts...)
	c.start(config)
	return c
}

func (c *Cluster) start(config apiserver.Config) {
	c.t.Helper()
	config.Kinds, config.Parts = workloads.Kinds(workloads.Options{}), c.parts
	c.Server = servertest.Start(c.t, config)
	synctest.Wait()
}

// Restart ends the server, and returns a new, whole cluster with its objects.
func (c *Cluster) Restart(nodes int) *Cluster {
	c.t.Helper()
	if err := c.Close(); err != nil {
		c.t.Fatal(err)
	}
	return Start(c.t, nodes, apiserver.Config{Snapshot: c.Snapshot()})
}

// Outage ends the server, whatever its controllers are doing. After a pause, c has a new one with the same parts and objects.
func (c *Cluster) Outage(pause time.Duration) {
	c.t.Helper()
	state := c.Snapshot()
	if err := c.Close(); err != nil {
		c.t.Fatal(err)
	}
	time.Sleep(pause)
	c.start(apiserver.Config{Snapshot: state})
}

// Sleep lets time pass.
func (c *Cluster) Sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Create posts an object, in YAML, to a collection.
func (c *Cluster) Create(collection, object string) {
	c.t.Helper()
	c.Want(http.StatusCreated, http.MethodPost, strings.TrimSuffix(collection, "/"), object)
	synctest.Wait()
}

// Patch sends a strategic merge patch, which is written in YAML.
func (c *Cluster) Patch(path, patch string) {
	c.t.Helper()
	text, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil {
		c.t.Fatal(err)
	}
	c.Want(http.StatusOK, http.MethodPatch, path, string(text), "Content-Type", "application/strategic-merge-patch+json")
	synctest.Wait()
}

// Merge sends a JSON merge patch, which is written in YAML. Unlike Patch, it replaces lists and suits custom kinds.
func (c *Cluster) Merge(path, patch string) {
	c.t.Helper()
	c.Want(http.StatusOK, http.MethodPatch, path, patch)
	synctest.Wait()
}

// Delete deletes an object.
func (c *Cluster) Delete(path string) {
	c.t.Helper()
	c.Want(http.StatusOK, http.MethodDelete, path, "")
	synctest.Wait()
}

// CreatePod makes a Pod on node-1 that does as an annotation says, with the container "app" of the image
// "app:1". The spec is fields in YAML's flow style, which replace those. Both may be empty.
func (c *Cluster) CreatePod(name, does, spec string) {
	c.t.Helper()
	pod := kind.Object{"nodeName": "node-1", "containers": []kind.Object{{"name": "app", "image": "app:1"}}}
	if err := yaml.Unmarshal([]byte("{"+spec+"}"), &pod); err != nil {
		c.t.Fatal(err)
	}
	text, _ := json.Marshal(pod) // it has come from JSON
	c.Create(Pods, fmt.Sprintf(`{metadata: {name: %q, labels: {app: %[1]q}, annotations: {coracle.test/pod: %q}}, spec: %s}`, name, does, text))
}

// Annotate sets the annotation by which a Pod or a Node is told what to do. The value null removes it.
func (c *Cluster) Annotate(path, value string) {
	c.t.Helper()
	name := "coracle.test/pod"
	if strings.HasPrefix(path, Nodes) {
		name = "coracle.test/node"
	}
	c.Patch(path, fmt.Sprintf("{metadata: {annotations: {%s: %s}}}", name, value))
}

// Get returns what is at a path, or nil if that is not found.
func Get[T any](c *Cluster, path string) *T {
	c.t.Helper()
	answer, object := c.Do(http.MethodGet, strings.TrimSuffix(path, "/"), ""), new(T)
	if answer.Code == http.StatusNotFound {
		return nil
	}
	if err := json.Unmarshal([]byte(answer.Text), object); err != nil || answer.Code != http.StatusOK {
		c.t.Fatalf("GET %s: %d %s", path, answer.Code, answer.Text)
	}
	return object
}

// Items returns the objects of a collection, or the one object at a path.
func (c *Cluster) Items(path string) []kind.Object {
	c.t.Helper()
	object := c.Want(http.StatusOK, http.MethodGet, strings.TrimSuffix(path, "/"), "").Object()
	if _, isList := object["items"]; !isList {
		return []kind.Object{object}
	}
	return jsonx.Maps(object, "items")
}

// Show fills a JSONPath template, such as {.status.active}, from each object at a path. The results are joined by "; ".
func (c *Cluster) Show(path, template string) string {
	c.t.Helper()
	query := jsonpath.New("").AllowMissingKeys(true)
	if err := query.Parse(template); err != nil {
		c.t.Fatal(err)
	}
	var results []string
	for _, object := range c.Items(path) {
		var text strings.Builder
		if err := query.Execute(&text, object); err != nil {
			c.t.Fatal(err)
		}
		results = append(results, text.String())
	}
	return strings.Join(results, "; ")
}

// Expect checks what Show returns.
func (c *Cluster) Expect(path, template, want string) {
	c.t.Helper()
	Equal(c.t, template+" of "+path, c.Show(path, template), want)
}

// Pod returns a Pod of the namespace default, or nil.
func (c *Cluster) Pod(name string) *corev1.Pod { return Get[corev1.Pod](c, Pods+name) }

// Node returns a Node, or nil.
func (c *Cluster) Node(name string) *corev1.Node { return Get[corev1.Node](c, Nodes+name) }

// Revision returns the server's revision, which each write raises.
func (c *Cluster) Revision() string { return Get[corev1.NodeList](c, Nodes).ResourceVersion }

// WantPod checks a Pod's phase, followed by its columns READY, STATUS and RESTARTS, such as "Running 1/1 Running 0". One that is gone is "".
func (c *Cluster) WantPod(name, want string) {
	c.t.Helper()
	got := ""
	if pod := c.Pod(name); pod != nil {
		table := c.Want(http.StatusOK, http.MethodGet, Pods+name, "", "Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
		cells := jsonx.List(jsonx.Maps(table.Object(), "rows")[0], "cells")
		got = fmt.Sprintf("%s %s %s %s", pod.Status.Phase, cells[1], cells[2], strings.Fields(cells[3].(string))[0])
	}
	if got != want {
		c.t.Fatalf("the Pod %s is %q, want %q; its Events are:\n%s", name, got, want, c.Events(name))
	}
}

// Events returns a line for each Event about an object of the namespace default, or about a Node, as "Reason: message".
func (c *Cluster) Events(name string) string {
	var lines strings.Builder
	for _, e := range Get[corev1.EventList](c, Default+"events?fieldSelector=involvedObject.name="+name).Items {
		fmt.Fprintf(&lines, "%s: %s\n", e.Reason, e.Message)
	}
	return lines.String()
}

// WantEvent checks that a line of Events has a text.
func (c *Cluster) WantEvent(name, text string) {
	c.t.Helper()
	if events := c.Events(name); !strings.Contains(events, text) {
		c.t.Fatalf("%s has no Event with %q, but:\n%s", name, text, events)
	}
}

// Equal ends a test unless a value prints as wanted.
func Equal(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Fatalf("%s: got %q, want %q", what, text, want)
	}
}
