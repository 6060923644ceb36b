package node

import (
	"cmp"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/state/tally"
	"github.com/coracle-k8s/coracle/storage"
)

// The stored resources that the graph has.
const (
	nodes           = "nodes"
	pods            = "pods"
	secrets         = "secrets"
	configMaps      = "configmaps"
	accounts        = "serviceaccounts"
	volumeClaims    = "persistentvolumeclaims"
	volumes         = "persistentvolumes"
	attachments     = "volumeattachments.storage.k8s.io"
	resourceClaims  = "resourceclaims.resource.k8s.io"
	resourceSlices  = "resourceslices.resource.k8s.io"
	podCertificates = "podcertificaterequests.certificates.k8s.io"
)

// A graph knows which objects each node needs. It has two levels: a node needs its Pods, attachments, slices
// and requests for certificates, and what those Pods name; a PersistentVolumeClaim needs its volume and that volume's Secrets.
//
// Each stored object contributes some edges, and tallies keep the sum up to date from the log when a
// question is asked. So a question costs as much as has changed since the last, and writes cost nothing.
type graph struct {
	store *store.Store

	mu sync.Mutex // guards the fields below
	// tallies has one for each resource whose objects contribute edges.
	tallies map[string]*tally.Tally[edges]
	// needs counts the edges from each node or claim to each object.
	needs map[storage.Key]map[storage.Key]int
}

// edges are what one object contributes. Their ends need not exist.
type edges struct {
	from storage.Key
	to   []storage.Key
}

// add copies the strings, which would otherwise keep a whole decoded object in memory.
func (e *edges) add(resource, namespace string, names ...string) {
	for _, name := range names {
		if name != "" {
			e.to = append(e.to, storage.Key{Resource: resource, Namespace: strings.Clone(namespace), Name: strings.Clone(name)})
		}
	}
}

func newGraph(s *store.Store) *graph {
	g := &graph{store: s, tallies: map[string]*tally.Tally[edges]{}, needs: map[storage.Key]map[storage.Key]int{}}
	for resource, read := range map[string]func(storage.Key, map[string]any) edges{
		pods: podEdges, volumes: volumeEdges, attachments: edgeFromNode, resourceSlices: edgeFromNode, podCertificates: edgeFromNode,
	} {
		g.tallies[resource] = &tally.Tally[edges]{Resource: resource, Count: g.count, Read: func(e *store.Entry) (edges, error) {
			object, err := jsonx.DecodeObject(e.Data)
			return read(e.Key, object), err
		}}
	}
	return g
}

func (g *graph) count(e edges, sign int) {
	if len(e.to) == 0 {
		return
	}
	counts := g.needs[e.from]
	if counts == nil {
		counts = map[storage.Key]int{}
		g.needs[e.from] = counts
	}
	for _, key := range e.to {
		counts[key] += sign
		if counts[key] == 0 {
			delete(counts, key)
		}
	}
	if len(counts) == 0 {
		delete(g.needs, e.from)
	}
}

// reaches reports whether a node needs an object, in the latest state that this process has seen.
func (g *graph) reaches(node string, key storage.Key) (bool, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := cmp.Or(g.tallies[key.Resource], g.tallies[pods]).Update(g.store); err != nil {
		return false, err
	}
	from := storage.Key{Resource: nodes, Name: node}
	if found := g.needs[from][key] > 0; found || key.Resource != secrets && key.Resource != volumes {
		return found, nil
	}
	for _, resource := range []string{pods, volumes} {
		if err := g.tallies[resource].Update(g.store); err != nil {
			return false, err
		}
	}
	for claim := range g.needs[from] {
		if claim.Resource == volumeClaims && g.needs[claim][key] > 0 {
			return true, nil
		}
	}
	return false, nil
}

// edgeFromNode leads from the node in an object's spec, if there is one, to the object.
func edgeFromNode(key storage.Key, object map[string]any) edges {
	node := jsonx.String(object, "spec", "nodeName")
	if node == "" {
		return edges{}
	}
	return edges{storage.Key{Resource: nodes, Name: strings.Clone(node)}, []storage.Key{key}}
}

func podEdges(key storage.Key, pod map[string]any) edges {
	e := edgeFromNode(key, pod)
	if len(e.to) == 0 || podrefs.IsMirror(pod) { // a node writes its mirror Pods, so they must grant it nothing
		return e
	}
	e.add(accounts, key.Namespace, jsonx.String(pod, "spec", "serviceAccountName"))
	e.add(secrets, key.Namespace, podrefs.Secrets(pod)...)
	e.add(configMaps, key.Namespace, podrefs.ConfigMaps(pod)...)
	e.add(resourceClaims, key.Namespace, podrefs.ResourceClaims(pod)...)
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		e.add(volumeClaims, key.Namespace, podrefs.VolumeClaim(pod, volume))
	}
	return e
}

// volumeEdges lead from the claim that a volume is bound to. The Secrets of a CSI driver's controller are not for nodes.
func volumeEdges(key storage.Key, volume map[string]any) edges {
	spec := jsonx.Map(volume, "spec")
	namespace, claim := jsonx.String(spec, "claimRef", "namespace"), jsonx.String(spec, "claimRef", "name")
	if claim == "" {
		return edges{}
	}
	e := edges{storage.Key{Resource: volumeClaims, Namespace: strings.Clone(namespace), Name: strings.Clone(claim)}, []storage.Key{key}}
	for name := range spec {
		source := jsonx.Map(spec, name)
		e.add(secrets, cmp.Or(jsonx.String(source, "secretNamespace"), namespace), jsonx.String(source, "secretName"))
		for _, ref := range []string{"secretRef", "nodePublishSecretRef", "nodeStageSecretRef", "nodeExpandSecretRef"} {
			e.add(secrets, cmp.Or(jsonx.String(source, ref, "namespace"), namespace), jsonx.String(source, ref, "name"))
		}
	}
	return e
}
