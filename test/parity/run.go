package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

const crdPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

var contentTypes = map[string]string{
	"":          "application/json",
	"yaml":      "application/yaml",
	"merge":     "application/merge-patch+json",
	"json":      "application/json-patch+json",
	"strategic": "application/strategic-merge-patch+json",
	"apply":     "application/apply-patch+yaml",
}

// A conversation is one case being played against one server.
type conversation struct {
	server    *launch.Server
	client    *http.Client
	reference bool
	hooks     *webhooks
	vars      map[string]any
	norm      *normaliser
	crd       bool // whether the Widget kind is installed
}

type reply struct {
	code     int
	warnings []string
	body     any
}

// play runs c. The reference settles asynchronously, so a step with `after`
// waits that long for it. Any other server is asked at once, and a read is
// repeated for up to that long until it matches want.
func play(server *launch.Server, reference bool, c Case, want []Answer) []Answer {
	v := &conversation{server: server, client: server.Client(), reference: reference, hooks: newWebhooks(server.PKI.Serving)}
	defer v.hooks.Close()
	defer v.client.CloseIdleConnections()
	group, ca := c.Name+".example.com", base64.StdEncoding.EncodeToString(server.PKI.CAPEM)
	v.vars = object{
		"NS": c.Name, "GROUP": group, "HOOK": v.hooks.URL, "CA": ca,
		"W":    fmt.Sprintf("/apis/%s/v1/namespaces/%s/widgets", group, c.Name),
		"CORE": "/api/v1/namespaces/" + c.Name, "CRDS": crdPath,
	}
	v.norm = &normaliser{c.ManagedFields, map[string]string{
		strings.TrimPrefix(v.hooks.URL, "https://"): "<hook>", ca: "<ca>",
	}, map[string]map[string]int{}}
	v.send("POST", "/api/v1/namespaces", encode(object{"metadata": object{"name": c.Name}}), Step{})

	var answers []Answer
	for i, step := range c.Steps {
		if reference {
			time.Sleep(seconds(step.After))
		}
		deadline := time.Now().Add(seconds(step.After))
		for {
			norm := v.norm.fork()
			label, r := v.do(step)
			a := Answer{Step: label, Code: r.code, Body: norm.body(step, r.code, r.body)}
			for _, warning := range slices.Sorted(slices.Values(r.warnings)) {
				a.Warnings = append(a.Warnings, norm.text(warning))
			}
			repeatable := step.Get != "" || strings.HasSuffix(step.Post, "reviews") || strings.Contains(label, "dryRun=All")
			if !reference && repeatable && i < len(want) && time.Now().Before(deadline) &&
				difference("", behaviour(want[i]), behaviour(a)) != "" {
				time.Sleep(20 * time.Millisecond)
				continue
			}
			for name, path := range step.Save {
				v.vars[name] = lookup(r.body, path)
			}
			v.norm, answers = norm, append(answers, a)
			break
		}
	}
	return answers
}

func (v *conversation) do(step Step) (label string, r reply) {
	switch {
	case step.Webhook != nil:
		hook := *step.Webhook
		v.hooks.script(hook)
		return "webhook " + hook.Name, reply{}
	case step.Calls != "":
		return "calls " + step.Calls, reply{body: object{"calls": v.hooks.drain(step.Calls)}}
	case step.CRD != nil:
		return "crd", v.define(step.CRD)
	case step.Watch != "":
		return "WATCH " + step.Watch, v.watch(step)
	case step.Create != nil:
		widget := object{"apiVersion": "$GROUP/v1", "kind": "Widget", "metadata": object{"name": "w"}}
		path := cmp.Or(step.Post, "$W")
		return "POST " + path, v.send("POST", path, encode(merge(widget, decode(step.Create))), step)
	}
	body := []byte(cmp.Or(step.Raw, string(step.Body)))
	if step.From != "" {
		body = encode(merge(clone(v.vars[step.From]), decode(step.Body)))
	}
	paths := object{"GET": step.Get, "HEAD": step.Head, "POST": step.Post, "PUT": step.Put, "PATCH": step.Patch, "DELETE": step.Delete}
	for method, path := range paths {
		if path != "" {
			return fmt.Sprint(method, " ", path), v.send(method, path.(string), body, step)
		}
	}
	panic("a step has no action")
}

// define creates or replaces the Widget CRD. Only a refusal's body is compared.
func (v *conversation) define(short *CRD) reply {
	version := object{"name": "v1", "served": true, "storage": true, "schema": object{"openAPIV3Schema": decode(short.Schema)}}
	spec := object{
		"group": "$GROUP", "scope": "Namespaced",
		"names":    object{"kind": "Widget", "plural": "widgets"},
		"versions": []any{merge(version, decode(short.Version))},
	}
	meta := object{"name": "widgets.$GROUP"}
	method, path := "POST", crdPath
	if v.crd {
		method, path = "PUT", crdPath+"/widgets.$GROUP"
		meta["resourceVersion"] = lookup(v.send("GET", path, nil, Step{}).body, "metadata.resourceVersion")
	}
	r := v.send(method, path, encode(object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": meta, "spec": merge(spec, decode(short.Spec)),
	}), Step{})
	if r.code >= 300 {
		return r
	}
	v.crd, r.body = true, nil
	if v.reference {
		// It fills a kind's cache on first use, and holds creates for 2 s.
		time.Sleep(time.Second)
		v.send("GET", "/apis/$GROUP/v1/widgets?limit=1", nil, Step{})
		time.Sleep(2 * time.Second)
	}
	return r
}

func (v *conversation) request(ctx context.Context, method, path string, body []byte, step Step) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, v.server.URL+v.expand(path), strings.NewReader(v.expand(string(body))))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "parity")
	req.Header.Set("Accept", "application/json")
	if method == "PATCH" {
		step.Type = cmp.Or(step.Type, "merge")
	}
	if len(body) > 0 {
		req.Header.Set("Content-Type", cmp.Or(contentTypes[step.Type], step.Type))
	}
	if step.As != "anonymous" {
		req.Header.Set("Authorization", "Bearer "+v.expand(cmp.Or(step.As, "admin")))
	}
	for name, value := range step.Headers {
		req.Header.Set(name, v.expand(value))
	}
	return v.client.Do(req)
}

func (v *conversation) send(method, path string, body []byte, step Step) reply {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	resp, err := v.request(ctx, method, path, body, step)
	if err != nil {
		return reply{code: -1, body: err.Error()}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return reply{code: -1, body: err.Error()}
	}
	return reply{resp.StatusCode, resp.Header.Values("Warning"), decode(data)}
}

// watch collects step.Events events, or those that arrive within two seconds.
func (v *conversation) watch(step Step) reply {
	limit := 2 * time.Second
	if step.Events > 0 {
		limit = 8 * time.Second
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	resp, err := v.request(ctx, "GET", step.Watch, nil, step)
	if err != nil {
		return reply{code: -1, body: err.Error()}
	}
	defer resp.Body.Close()
	r := reply{code: resp.StatusCode, warnings: resp.Header.Values("Warning")}
	if r.code != http.StatusOK {
		data, _ := io.ReadAll(resp.Body)
		r.body = decode(data)
		return r
	}
	events := []any{}
	lines := bufio.NewScanner(resp.Body)
	lines.Buffer(nil, 8<<20)
	for (step.Events == 0 || len(events) < step.Events) && lines.Scan() {
		event := decode(bytes.TrimSpace(lines.Bytes()))
		if lookup(event, "type") == "BOOKMARK" && lookup(event, "object.metadata.annotations") == nil {
			continue // periodic: may come at any time
		}
		events = append(events, event)
	}
	r.body = object{"events": events}
	return r
}

var variable = regexp.MustCompile(`\$[A-Z][A-Z0-9]*`)

func (v *conversation) expand(s string) string {
	return variable.ReplaceAllStringFunc(s, func(name string) string {
		if value, ok := v.vars[name[1:]]; ok {
			return fmt.Sprint(value)
		}
		return name
	})
}
