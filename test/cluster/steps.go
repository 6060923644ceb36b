package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	podAnnotation  = "coracle.test/pod"
	nodeAnnotation = "coracle.test/node"
)

// take does what a step says.
func (s *session) take(ctx context.Context, st *step) error {
	switch st.verb {
	case "wait":
		d, err := time.ParseDuration(st.target)
		if err != nil { // it is "minute"
			d = time.Until(time.Now().Truncate(time.Minute).Add(65 * time.Second))
		}
		return sleep(ctx, d)
	case "until":
		return await(ctx, st.target+" to have "+encode(st.body), func() bool {
			targets := s.targets(st)
			if st.Gone {
				return len(targets) == 0
			}
			return slices.ContainsFunc(targets, func(o object) bool { return contains(o, st.body) })
		})
	case "apply":
		if st.kind.clusterWide && st.kind.input && st.kind.name != "Namespace" {
			s.leftovers = append(s.leftovers, st.kind.path("", st.name))
		}
		return s.apply(ctx, st.kind.name, s.namespace, st.name, s.complete(st))
	}
	targets := s.targets(st)
	if len(targets) == 0 && strings.ContainsAny(st.name, "*#?[") {
		return errors.New("no object matches")
	}
	if len(targets) == 0 { // its kind is not watched, or the watch has not shown it yet
		targets = []object{{"kind": st.kind.name, "metadata": object{"namespace": s.namespace, "name": st.name}}}
	}
	for _, target := range targets {
		if err := s.act(ctx, st, target); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) act(ctx context.Context, st *step, target object) error {
	path, body := pathOf(target), clone(st.body)
	switch st.verb {
	case "delete":
		return s.delete(ctx, path, body)
	case "evict":
		return s.evict(ctx, target)
	case "drain":
		return s.drain(ctx, target)
	case "scale":
		return s.patch(ctx, path+"/scale", "merge", object{"spec": object{"replicas": st.To}})
	case "setStatus":
		path += "/status"
	case "image":
		ensure(podOf(st.kind, body), "spec")["containers"] = []any{object{"name": "c", "image": st.To}}
	case "behave":
		if st.kind.name == "Node" {
			ensure(body, "metadata", "annotations")[nodeAnnotation] = st.To
		} else {
			ensure(podOf(st.kind, body), "metadata", "annotations")[podAnnotation] = st.To
		}
	}
	if st.Subresource != "" {
		path += "/" + st.Subresource
	}
	return s.patch(ctx, path, cmp.Or(st.Type, "strategic-merge"), body)
}

func (s *session) evict(ctx context.Context, pod object) error {
	eviction := object{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": object{"name": nameOf(pod)}}
	err := s.post(ctx, pathOf(pod)+"/eviction", eviction)
	answer := "evicted"
	if r, refused := errors.AsType[*refusal](err); refused {
		answer, err = r.Error(), nil
	}
	s.answers = append(s.answers, nameOf(pod)+": "+answer)
	return err
}

func (s *session) drain(ctx context.Context, node object) error {
	if err := s.patch(ctx, pathOf(node), "merge", object{"spec": object{"unschedulable": true}}); err != nil {
		return err
	}
	// The scheduler must know of the cordon before it is given a Pod's successor.
	if err := s.settle(ctx); err != nil {
		return err
	}
	for _, pod := range s.targets(&step{kind: kindNamed("Pod"), name: "*", Node: nameOf(node)}) {
		if text(controllerOf(pod), "kind") == "DaemonSet" {
			continue
		}
		if err := s.evict(ctx, pod); err != nil {
			return err
		}
	}
	return nil
}

// targets returns the objects that a step names, in an order that does not depend on generated names.
func (s *session) targets(st *step) []object {
	s.catchUp()
	pattern := s.names.replace(st.name)
	found := s.find(func(o object) bool {
		if kindOf(o) != st.kind.name || !s.owns(o) || st.Node != "" && text(o, "spec", "nodeName") != st.Node {
			return false
		}
		for pair := range strings.SplitSeq(st.Select, ",") {
			if key, value, _ := strings.Cut(pair, "="); label(o, key) != value {
				return false
			}
		}
		matches, _ := path.Match(pattern, s.names.replace(nameOf(o))) // the pattern has been checked
		return matches
	})
	rank := func(o object) string {
		return fmt.Sprint(terminating(o), finished(o), s.names.replace(nameOf(o)), s.names.born[uidOf(o)], !isReady(o))
	}
	slices.SortStableFunc(found, func(a, b object) int { return cmp.Compare(rank(a), rank(b)) })
	if st.First > 0 && st.First < len(found) {
		return found[:st.First]
	}
	return found
}

// podOf returns the Pod or its template in a body, and makes it if need be. For other kinds it returns a spare object.
func podOf(k kind, body object) object {
	switch k.name {
	case "Pod":
		return body
	case "CronJob":
		return ensure(body, "spec", "jobTemplate", "spec", "template")
	case "Job", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet":
		return ensure(body, "spec", "template")
	}
	return object{}
}

// complete returns the body of an apply, with what a scenario need not spell out.
func (s *session) complete(st *step) object {
	body := clone(st.body)
	pod := podOf(st.kind, body)
	spec := ensure(pod, "spec")
	fill(spec, "containers", []any{object{}})
	for _, container := range slices.Concat(items(spec, "initContainers"), items(spec, "containers")) {
		if c := child(container); c != nil {
			fill(c, "name", "c")
			fill(c, "image", "app:1")
		}
	}
	if st.Pod != "" {
		ensure(pod, "metadata", "annotations")[podAnnotation] = st.Pod
	}
	if s.OwnNodes > 0 {
		ensure(spec, "nodeSelector")["pool"] = s.namespace
	}
	switch st.kind.name {
	case "Job", "CronJob":
		fill(spec, "restartPolicy", "Never")
	case "PersistentVolumeClaim":
		completeClaim(body)
	case "StatefulSet":
		fill(ensure(body, "spec"), "serviceName", st.name)
		for _, claim := range items(body, "spec", "volumeClaimTemplates") {
			if child(claim) != nil {
				completeClaim(child(claim))
			}
		}
		fallthrough
	case "Deployment", "ReplicaSet", "DaemonSet":
		fill(ensure(body, "spec"), "selector", object{"matchLabels": object{"app": st.name}})
		addLabels(pod, child(body, "spec", "selector", "matchLabels"))
	case "ReplicationController":
		fill(ensure(body, "spec"), "selector", object{"app": st.name})
		addLabels(pod, child(body, "spec", "selector"))
	}
	return body
}

func addLabels(pod, labels object) {
	for key, value := range labels {
		fill(ensure(pod, "metadata", "labels"), key, value)
	}
}

func completeClaim(claim object) {
	fill(ensure(claim, "spec"), "accessModes", []any{"ReadWriteOnce"})
	fill(ensure(claim, "spec", "resources", "requests"), "storage", "1Gi")
}
