package main

import (
	"fmt"
	"slices"
)

// A detour is a subresource that takes a body of another kind than its object's.
type detour struct {
	subresource, method string
	body                string // a valid one, without a name and a namespace
}

var detours = []detour{
	{"scale", "PUT", `{"apiVersion": "autoscaling/v1", "kind": "Scale",
		"metadata": {"uid": "$UID", "resourceVersion": "$STOREDVERSION"}, "spec": {"replicas": 2}, "status": {"replicas": 1}}`},
	{"eviction", "POST", `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {},
		"deleteOptions": {"gracePeriodSeconds": 5, "propagationPolicy": "Background", "dryRun": ["All"], "preconditions": {"uid": "$UID"}}}`},
	{"token", "POST", `{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "metadata": {},
		"spec": {"audiences": ["shop"], "expirationSeconds": 3000}}`},
	{"token", "POST", `{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "metadata": {},
		"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Secret", "name": "token-anchor"}}}`},
}

// takeDetours sends variants to each such subresource of the stored specimen.
func (t *trial) takeDetours() {
	for _, d := range detours {
		if !slices.Contains(t.kind.subresources, d.subresource) {
			continue
		}
		body := decode([]byte(d.body)).(object)
		merge(body, object{"metadata": object{"name": t.name, "namespace": lookup(t.body, "metadata.namespace")}})
		s := t.kind.bodies[fmt.Sprint(body["kind"], " ", body["apiVersion"])]
		for range 3 { // these bodies are small
			t.vary(d.method, "/"+t.name+"/"+d.subresource, body, s, within(""))
		}
	}
}
