package kubelet

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// rootCA is in every namespace of a real cluster. No Pod waits for it, as its publisher may be a moment behind or switched off.
const rootCA = "kube-root-ca.crt"

// mount reports whether all the volumes that containers use can be mounted, and complains of those that cannot.
func (p *pass) mount() bool {
	used := map[string]bool{}
	for _, c := range p.containers {
		for _, mount := range c.VolumeMounts {
			used[mount.Name] = true
		}
		for _, device := range c.VolumeDevices {
			used[device.Name] = true
		}
	}
	before := len(p.complaints)
	for i := range p.pod.Spec.Volumes {
		v := &p.pod.Spec.Volumes[i]
		if !used[v.Name] {
			continue
		}
		if problem := p.missingFiles(v); problem != "" {
			p.complaints = append(p.complaints, workload.Warning("FailedMount", "MountVolume.SetUp failed for volume %q : %s", v.Name, problem))
		}
		claim := workload.ClaimName(p.pod, v)
		if problem := p.missingClaim(claim); problem != "" {
			p.complaints = append(p.complaints, workload.Warning("FailedMount", "Unable to attach or mount volumes: unmounted volumes=[%s], "+
				"unattached volumes=[], failed to process volumes=[%[1]s]: error processing PVC %s/%s: %s", v.Name, p.pod.Namespace, claim, problem))
		}
	}
	return len(p.complaints) == before
}

func (p *pass) missingClaim(name string) string {
	if name == "" {
		return ""
	}
	key := storage.Key{Resource: workload.Claims, Namespace: p.pod.Namespace, Name: name}
	claim := workload.Read[corev1.PersistentVolumeClaim](p.snapshot.Get(key))
	if claim != nil && claim.Status.Phase == corev1.ClaimBound {
		return ""
	}
	p.awaited = append(p.awaited, key)
	if claim == nil {
		return fmt.Sprintf("failed to fetch PVC from API server: persistentvolumeclaims %q not found", name)
	}
	return "PVC is not bound"
}

// A source is a resource whose objects hold keys, with the words in which a kubelet speaks of them.
type source struct{ resource, singular, kind, missingItem string }

func configMaps() source {
	return source{workload.ConfigMaps, "configmap", "ConfigMap", "configmap references non-existent config key: "}
}

func secrets() source {
	return source{workload.Secrets, "secret", "Secret", "references non-existent secret key: "}
}

func (p *pass) missingFiles(v *corev1.Volume) (problem string) {
	check := func(from source, name string, optional *bool, items []corev1.KeyToPath) {
		keys := make([]string, len(items))
		for i, item := range items {
			keys[i] = item.Key
		}
		problem = cmp.Or(problem, p.missing(from, name, optional, keys, func(key string) string { return from.missingItem + key }))
	}
	switch {
	case v.ConfigMap != nil:
		check(configMaps(), v.ConfigMap.Name, v.ConfigMap.Optional, v.ConfigMap.Items)
	case v.Secret != nil:
		check(secrets(), v.Secret.SecretName, v.Secret.Optional, v.Secret.Items)
	case v.Projected != nil:
		for _, s := range v.Projected.Sources {
			if s.ConfigMap != nil && s.ConfigMap.Name != rootCA {
				check(configMaps(), s.ConfigMap.Name, s.ConfigMap.Optional, s.ConfigMap.Items)
			}
			if s.Secret != nil {
				check(secrets(), s.Secret.Name, s.Secret.Optional, s.Secret.Items)
			}
		}
	}
	return problem
}

// missingEnvironment returns the first thing that a container's variables need and that is not there, or "".
func (p *pass) missingEnvironment(c container) (problem string) {
	check := func(from source, name string, optional *bool, keys ...string) {
		problem = cmp.Or(problem, p.missing(from, name, optional, keys, func(key string) string {
			return fmt.Sprintf("couldn't find key %s in %s %s/%s", key, from.kind, p.pod.Namespace, name)
		}))
	}
	for _, all := range c.EnvFrom {
		if ref := all.ConfigMapRef; ref != nil {
			check(configMaps(), ref.Name, ref.Optional)
		}
		if ref := all.SecretRef; ref != nil {
			check(secrets(), ref.Name, ref.Optional)
		}
	}
	for _, variable := range c.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			check(configMaps(), ref.Name, ref.Optional, ref.Key)
		}
		if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			check(secrets(), ref.Name, ref.Optional, ref.Key)
		}
	}
	return problem
}

// missing says what a ConfigMap or a Secret lacks, if anything, and then has the Pod wait for it to change.
func (p *pass) missing(from source, name string, optional *bool, keys []string, lacks func(key string) string) string {
	if optional != nil && *optional {
		return ""
	}
	object := storage.Key{Resource: from.resource, Namespace: p.pod.Namespace, Name: name}
	e := p.snapshot.Get(object)
	if e == nil {
		p.awaited = append(p.awaited, object)
		return fmt.Sprintf("%s %q not found", from.singular, name)
	}
	for _, key := range keys {
		if !keysOf(e)[key] {
			p.awaited = append(p.awaited, object)
			return lacks(key)
		}
	}
	return ""
}

// keysMemo names what keysOf remembers of an entry.
type keysMemo struct{}

// keysOf returns the keys of a ConfigMap or a Secret.
func keysOf(e *store.Entry) map[string]bool {
	keys, _ := store.Memo(e, keysMemo{}, func() (map[string]bool, error) {
		keys := map[string]bool{}
		for _, data := range []kind.Object{workload.Field(e, "data"), workload.Field(e, "binaryData")} {
			for key := range data {
				keys[key] = true
			}
		}
		return keys, nil
	})
	return keys
}
