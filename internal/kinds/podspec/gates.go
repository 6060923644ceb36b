package podspec

import (
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// everyContainer starts the path of a field that all three lists of containers have.
const everyContainer = "initContainers|containers|ephemeralContainers."

// Gates returns the features of a pod's spec that some releases have off, for the pod or the template at a path.
func Gates(path ...string) declare.Gates {
	const handlers = everyContainer + "livenessProbe|readinessProbe|startupProbe."
	return declare.Gates{
		declare.OnSince(35, "hostnameOverride"),
		declare.OnSince(35, everyContainer+"env.valueFrom.fileKeyRef"),
		{Since: 35, Fields: []string{"containers.restartPolicy", everyContainer + "restartPolicyRules"}, Drop: dropRestartRules},
		{Since: 35, Fields: []string{"volumes.image"}, Drop: dropImageVolumes},
		declare.OnSince(37, "volumes.projected.sources.clusterTrustBundle"),
		declare.OnSince(37, "volumes.projected.sources.podCertificate"),
		{Fields: []string{everyContainer + "lifecycle.stopSignal"}, Drop: dropStopSignals},
		declare.Off(
			"schedulingGroup", "evictionResponders", "volumes.emptyDir.mode", everyContainer+"volumeMounts.bindMountOptions",
			handlers+"grpc.mode", handlers+"httpGet.protocol", everyContainer+"lifecycle.postStart|preStop.httpGet.protocol",
			"volumes.secret|configMap|downwardAPI|projected.defaultUser", "volumes.secret|configMap|downwardAPI.items.user",
			"volumes.projected.sources.secret|configMap|downwardAPI.items.user",
			"volumes.projected.sources.serviceAccountToken|clusterTrustBundle|podCertificate.user",
		),
		{Drop: func(spec kind.Object) { DropEmpty(spec, "overhead") }}, // no feature, but it too lasts until admission has seen it
	}.Under(slices.Concat(path, []string{"spec"})...)
}

// dropRestartRules leaves only the restart policy that makes an init container a sidecar.
func dropRestartRules(spec kind.Object) {
	for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
		for _, c := range jsonx.Maps(spec, list) {
			delete(c, "restartPolicyRules")
			if list != "initContainers" || c["restartPolicy"] != "Always" {
				delete(c, "restartPolicy")
			}
		}
	}
}

func dropStopSignals(spec kind.Object) {
	for c := range Containers(rule.Of(spec)) {
		if lifecycle := c.At("lifecycle"); lifecycle.Has("stopSignal") {
			delete(lifecycle.Map(), "stopSignal")
			DropEmpty(c.Map(), "lifecycle")
		}
	}
}

func dropImageVolumes(spec kind.Object) {
	images := rule.Seen{}
	for _, volume := range jsonx.Maps(spec, "volumes") {
		if volume["image"] != nil {
			images[jsonx.String(volume, "name")] = true
		}
	}
	if len(images) == 0 {
		return
	}
	drop := func(holder kind.Object, key string, goes func(item rule.Value) bool) {
		holder[key] = slices.DeleteFunc(jsonx.List(holder, key), func(item any) bool { return goes(rule.Value{V: item}) })
		DropEmpty(holder, key)
	}
	drop(spec, "volumes", func(volume rule.Value) bool { return volume.Has("image") })
	for c := range Containers(rule.Of(spec)) {
		drop(c.Map(), "volumeMounts", func(mount rule.Value) bool { return images[mount.At("name").Str()] })
	}
}
