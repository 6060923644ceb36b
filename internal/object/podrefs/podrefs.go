// Package podrefs finds the other objects that a Pod names.
package podrefs

import (
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

type object = map[string]any

// Secrets returns the names of the Secrets that a Pod uses. A name may be repeated.
func Secrets(pod object) []string {
	names := inEnvironment(pod, "secretRef", "secretKeyRef")
	for _, ref := range jsonx.Maps(pod, "spec", "imagePullSecrets") {
		names = append(names, jsonx.String(ref, "name"))
	}
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		for key := range volume {
			source := jsonx.Map(volume, key)
			names = append(names, jsonx.String(source, "secretName"),
				jsonx.String(source, "secretRef", "name"), jsonx.String(source, "nodePublishSecretRef", "name"))
		}
		names = append(names, projected(volume, "secret")...)
	}
	return withoutEmpty(names)
}

// ConfigMaps returns the names of the ConfigMaps that a Pod uses. A name may be repeated.
func ConfigMaps(pod object) []string {
	names := inEnvironment(pod, "configMapRef", "configMapKeyRef")
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		names = append(names, jsonx.String(volume, "configMap", "name"))
		names = append(names, projected(volume, "configMap")...)
	}
	return withoutEmpty(names)
}

// VolumeClaim returns the name of the PersistentVolumeClaim behind one of a Pod's volumes, or "".
func VolumeClaim(pod, volume object) string {
	if volume["ephemeral"] != nil {
		return jsonx.String(pod, "metadata", "name") + "-" + jsonx.String(volume, "name")
	}
	return jsonx.String(volume, "persistentVolumeClaim", "claimName")
}

// ResourceClaims returns the names of a Pod's ResourceClaims. The status has those that were made from templates.
func ResourceClaims(pod object) []string {
	made := map[string]string{}
	for _, status := range jsonx.Maps(pod, "status", "resourceClaimStatuses") {
		made[jsonx.String(status, "name")] = jsonx.String(status, "resourceClaimName")
	}
	var names []string
	for _, claim := range jsonx.Maps(pod, "spec", "resourceClaims") {
		name := jsonx.String(claim, "resourceClaimName")
		if name == "" {
			name = made[jsonx.String(claim, "name")]
		}
		names = append(names, name)
	}
	return withoutEmpty(names)
}

func inEnvironment(pod object, wholeRef, keyRef string) (names []string) {
	for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
		for _, container := range jsonx.Maps(pod, "spec", list) {
			for _, source := range jsonx.Maps(container, "envFrom") {
				names = append(names, jsonx.String(source, wholeRef, "name"))
			}
			for _, variable := range jsonx.Maps(container, "env") {
				names = append(names, jsonx.String(variable, "valueFrom", keyRef, "name"))
			}
		}
	}
	return names
}

func projected(volume object, key string) (names []string) {
	for _, source := range jsonx.Maps(volume, "projected", "sources") {
		names = append(names, jsonx.String(source, key, "name"))
	}
	return names
}

func withoutEmpty(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// IsMirror reports whether a Pod stands for one that a kubelet runs from a file.
func IsMirror(pod object) bool {
	return jsonx.Get(pod, "metadata", "annotations", MirrorAnnotation) != nil
}

// MirrorAnnotation marks a mirror Pod.
const MirrorAnnotation = "kubernetes.io/config.mirror"
