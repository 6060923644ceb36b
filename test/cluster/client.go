package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A kind is one that scenarios can name.
type kind struct {
	name, version, plural string
	alias                 string
	clusterWide           bool
	// input marks a kind that no controller writes, and that is not compared.
	input bool
}

// kinds lists owners before what they own, which is the order in which to clear them away.
var kinds = []kind{
	{name: "CronJob", version: "batch/v1", plural: "cronjobs"},
	{name: "Job", version: "batch/v1", plural: "jobs"},
	{name: "Deployment", version: "apps/v1", plural: "deployments"},
	{name: "ReplicaSet", version: "apps/v1", plural: "replicasets"},
	{name: "ReplicationController", version: "v1", plural: "replicationcontrollers"},
	{name: "StatefulSet", version: "apps/v1", plural: "statefulsets"},
	{name: "DaemonSet", version: "apps/v1", plural: "daemonsets"},
	{name: "ControllerRevision", version: "apps/v1", plural: "controllerrevisions"},
	{name: "PodDisruptionBudget", version: "policy/v1", plural: "poddisruptionbudgets", alias: "pdb"},
	{name: "Service", version: "v1", plural: "services"},
	{name: "Endpoints", version: "v1", plural: "endpoints"},
	{name: "EndpointSlice", version: "discovery.k8s.io/v1", plural: "endpointslices"},
	{name: "ResourceQuota", version: "v1", plural: "resourcequotas"},
	{name: "Pod", version: "v1", plural: "pods"},
	{name: "PersistentVolumeClaim", version: "v1", plural: "persistentvolumeclaims", alias: "pvc"},
	{name: "PersistentVolume", version: "v1", plural: "persistentvolumes", alias: "pv", clusterWide: true},
	{name: "Node", version: "v1", plural: "nodes", clusterWide: true},
	{name: "Event", version: "v1", plural: "events"},
	{name: "ConfigMap", version: "v1", plural: "configmaps", input: true},
	{name: "Secret", version: "v1", plural: "secrets", input: true},
	{name: "ServiceAccount", version: "v1", plural: "serviceaccounts", input: true},
	{name: "LimitRange", version: "v1", plural: "limitranges", input: true},
	{name: "Lease", version: "coordination.k8s.io/v1", plural: "leases", input: true},
	{name: "Namespace", version: "v1", plural: "namespaces", clusterWide: true, input: true},
	{name: "StorageClass", version: "storage.k8s.io/v1", plural: "storageclasses", clusterWide: true, input: true},
	{name: "PriorityClass", version: "scheduling.k8s.io/v1", plural: "priorityclasses", clusterWide: true, input: true},
	{name: "RuntimeClass", version: "node.k8s.io/v1", plural: "runtimeclasses", clusterWide: true, input: true},
}

// kindNamed returns the zero kind for an unknown name.
func kindNamed(name string) kind {
	for _, k := range kinds {
		if strings.EqualFold(name, k.name) || name != "" && name == k.alias {
			return k
		}
	}
	return kind{}
}

// path returns the path of an object or, without a name, of its collection.
func (k kind) path(namespace, name string) string {
	path := "/apis/" + k.version
	if k.version == "v1" {
		path = "/api/v1"
	}
	if namespace != "" && !k.clusterWide {
		path += "/namespaces/" + namespace
	}
	return strings.TrimSuffix(path+"/"+k.plural+"/"+name, "/")
}

func pathOf(o object) string { return kindNamed(kindOf(o)).path(namespaceOf(o), nameOf(o)) }

// A client is an administrator of one server.
type client struct {
	url, token string
	transport  http.RoundTripper
}

// A refusal is an answer that is not a success.
type refusal struct {
	code    int
	message string
}

func (r *refusal) Error() string { return fmt.Sprint(r.code, " ", r.message) }

// unlessGone returns nil for the answer that there is no such object.
func unlessGone(err error) error {
	if r, ok := errors.AsType[*refusal](err); ok && r.code == http.StatusNotFound {
		return nil
	}
	return err
}

func (c *client) open(ctx context.Context, method, path, contentType string, body object) (io.ReadCloser, error) {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(encode(body))
	}
	req, err := http.NewRequestWithContext(ctx, method, c.url+path, content)
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {contentType}, "User-Agent": {"scenario"}}
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	var status object
	_ = json.NewDecoder(resp.Body).Decode(&status) // without a Status, the code has to do
	return nil, &refusal{resp.StatusCode, text(status, "message")}
}

func (c *client) send(ctx context.Context, method, path, contentType string, body object) error {
	answer, err := c.open(ctx, method, path, contentType, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	_, err = io.Copy(io.Discard, answer)
	return err
}

func (c *client) get(ctx context.Context, path string) (o object, err error) {
	answer, err := c.open(ctx, "GET", path, "", nil)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	err = json.NewDecoder(answer).Decode(&o)
	return o, err
}

func (c *client) post(ctx context.Context, path string, body object) error {
	return c.send(ctx, "POST", path, "application/json", body)
}

func (c *client) delete(ctx context.Context, path string, options object) error {
	return c.send(ctx, "DELETE", path, "application/json", options)
}

// patch takes the type "merge" or "strategic-merge".
func (c *client) patch(ctx context.Context, path, patchType string, body object) error {
	return c.send(ctx, "PATCH", path+"?fieldValidation=Strict", "application/"+patchType+"-patch+json", body)
}

// apply adds the kind and the name to body, and applies it.
func (c *client) apply(ctx context.Context, kindName, namespace, name string, body object) error {
	k := kindNamed(kindName)
	body = merged(body, object{"apiVersion": k.version, "kind": k.name, "metadata": object{"name": name}})
	query := "?fieldManager=scenario&force=true&fieldValidation=Strict"
	return c.send(ctx, "PATCH", k.path(namespace, name)+query, "application/apply-patch+yaml", body)
}
