package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const (
	podsPath        = "/api/v1/namespaces/default/pods"
	deploymentsPath = "/apis/apps/v1/namespaces/default/deployments"
	// protobufPrefix begins every object in protobuf.
	protobufPrefix = "k8s\x00"
)

// pods are reached as a typed client reaches them: objects and answers are in protobuf, and patches in JSON.
var pods = &collection{
	path: podsPath, accept: workload.Protobuf, mark: "--listen=:8080",
	install: installDeployments, create: createPod, setStatus: setPodStatus, revision: protobufRevision,
}

// podJSON is a web server with a sidecar, as a Deployment's template would have it.
//
//go:embed pod.json
var podJSON []byte

// podProtobuf is podJSON as the body of a request.
var podProtobuf = sync.OnceValues(func() ([]byte, error) {
	var pod corev1.Pod
	if err := json.Unmarshal(podJSON, &pod); err != nil {
		return nil, err
	}
	raw, err := pod.Marshal()
	if err != nil {
		return nil, err
	}
	envelope, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Raw: raw}).Marshal()
	return append([]byte(protobufPrefix), envelope...), err
})

func createPod(ctx context.Context, c *workload.Client, i int) error {
	body, err := podProtobuf()
	if err != nil {
		return err
	}
	// Each text gives way to one of the same length, so the message stays well-formed.
	body = bytes.Replace(body, []byte(name(0)), []byte(name(i)), 1)
	body = bytes.Replace(body, []byte("s99"), fmt.Appendf(nil, "s%02d", i%shards), 1)
	return expect(ctx, c, workload.Request{Method: "POST", Path: podsPath, Type: workload.Protobuf, Body: body}, http.StatusCreated, name(i))
}

// setPodStatus sends what a kubelet reports of a running Pod.
func setPodStatus(ctx context.Context, c *workload.Client, id, serial int) error {
	const since = `"2025-01-01T00:00:00Z"`
	const condition = `"status":"True","lastTransitionTime":` + since
	const running = `"ready":true,"started":true,"restartCount":0,"state":{"running":{"startedAt":` + since + `}}`
	const patch = `{"status":{"phase":"Running","startTime":` + since + `,"podIP":"10.244.1.17","podIPs":[{"ip":"10.244.1.17"}],` +
		`"conditions":[{"type":"Initialized",` + condition + `},{"type":"ContainersReady",` + condition + `},` +
		`{"type":"Ready",` + condition + `,"message":"%s"}],"containerStatuses":[` +
		`{"name":"app","image":"registry.example.com/shop/storefront:v1.42.7","containerID":"containerd://5d41402abc4b2a76",` + running + `},` +
		`{"name":"log-shipper","image":"registry.example.com/platform/log-shipper:v3.1.4","containerID":"containerd://7d793037a0760186",` + running + `}]}}`
	message := tick(id, serial)
	return expect(ctx, c, workload.Request{
		Method: "PATCH", Path: podsPath + "/" + name(hot(id, serial)) + "/status", Type: workload.StrategicPatch, Body: fmt.Appendf(nil, patch, message),
	}, http.StatusOK, message)
}

// podTemplate is podJSON without its name and its white space.
var podTemplate = sync.OnceValue(func() []byte {
	return bytes.Replace(bytes.Join(bytes.Fields(podJSON), nil), []byte(`"name":"`+name(0)+`",`), nil, 1)
})

// deployment applies Deployment number i, with a note in its template.
func deployment(i int, note string) workload.Request {
	template := bytes.Replace(podTemplate(), []byte("--log-format=json"), []byte("--note="+note), 1)
	return applyRequest(deploymentsPath+"/"+name(i), fmt.Appendf(nil, `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":%q},`+
		`"spec":{"replicas":3,"selector":{"matchLabels":{"app.kubernetes.io/name":"storefront"}},"template":%s}}`, name(i), template))
}

func installDeployments(ctx context.Context, c *workload.Client) error {
	for i := range hotObjects {
		// The reference may be ready before it has made the default namespace.
		err := workload.Await(ctx, func() error { return expect(ctx, c, deployment(i, "new"), http.StatusCreated, name(i)) })
		if err != nil {
			return err
		}
	}
	return nil
}

// applyDeployment sends the whole object with one argument of a container changed.
func (r *rig) applyDeployment(ctx context.Context) (result, error) {
	return r.throughput(ctx, pods, clients, func(ctx context.Context, c *workload.Client, id, serial int) error {
		note := fmt.Sprintf("applied-%d.", serial)
		return expect(ctx, c, deployment(hot(id, serial), note), http.StatusOK, note)
	})
}

// protobufRevision follows the numbers of the fields that lead to a resourceVersion, and decodes nothing else.
func protobufRevision(body []byte) uint64 {
	var text []byte
	if list, ok := bytes.CutPrefix(body, []byte(protobufPrefix)); ok {
		text = fieldAt(list, 2, 1, 2) // raw, metadata, resourceVersion
	} else {
		object := bytes.TrimPrefix(fieldAt(body, 2, 1), []byte(protobufPrefix)) // an event's object, raw
		text = fieldAt(object, 2, 1, 6)                                         // raw, metadata, resourceVersion
	}
	n, _ := numberAfter(text, "")
	return n
}

// fieldAt returns the bytes at a path of field numbers, or nil. Only strings and messages may come before each.
func fieldAt(message []byte, numbers ...uint64) []byte {
	for len(numbers) > 0 {
		tag, n := binary.Uvarint(message)
		size, m := binary.Uvarint(message[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(message)-n-m) {
			return nil
		}
		message = message[n+m:]
		if tag>>3 == numbers[0] {
			message, numbers = message[:size], numbers[1:]
		} else {
			message = message[size:]
		}
	}
	return message
}
