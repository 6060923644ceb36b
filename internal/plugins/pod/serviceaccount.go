package pod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
)

const (
	tokenVolume = "kube-api-access-"
	tokenPath   = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// accountOf gives the default account of a new namespace a moment to appear.
func accountOf(ctx context.Context, r *admit.Request) (object, error) {
	name := jsonx.String(r.Object, "spec", "serviceAccountName")
	if err := checkName(name); err != nil {
		return nil, fmt.Errorf("error looking up service account %s/%s: %w", r.Namespace, name, err)
	}
	for wait := time.Millisecond; ; wait *= 2 {
		account, err := r.Client.Get(ctx, admission.Ref{Resource: "serviceaccounts", Namespace: r.Namespace, Name: name})
		switch {
		case err == nil:
			return account, nil
		case !apierrors.IsNotFound(err):
			return nil, err
		case name != "default" || wait > time.Second/2:
			return nil, fmt.Errorf("error looking up service account %s/%s: serviceaccount %q not found", r.Namespace, name, name)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// accounts is the mutating step of the plugin ServiceAccount.
type accounts struct{ source *source.Source }

func (a accounts) use(ctx context.Context, r *admit.Request) error {
	if podrefs.IsMirror(r.Object) {
		return checkServiceAccount(ctx, r)
	}
	spec := jsonx.Ensure(r.Object, "spec")
	if spec["serviceAccountName"] == nil {
		spec["serviceAccountName"], spec["serviceAccount"] = "default", "default"
	}
	account, err := accountOf(ctx, r)
	if err != nil {
		return err
	}
	mount := spec["automountServiceAccountToken"]
	if mount == nil {
		mount = account["automountServiceAccountToken"]
	}
	if mount != false {
		a.mountToken(r.Object)
	}
	if spec["imagePullSecrets"] == nil && account["imagePullSecrets"] != nil {
		spec["imagePullSecrets"] = account["imagePullSecrets"]
	}
	return checkSecrets(r.Object, account)
}

// mountToken gives the token's volume to each container that has nothing at its path.
func (a accounts) mountToken(pod object) {
	name, present := tokenVolume+a.source.Suffix(), false
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		if existing := jsonx.String(volume, "name"); !present && strings.HasPrefix(existing, tokenVolume) {
			name, present = existing, true
		}
	}
	needed := false
	for _, c := range containersOf(pod) {
		if !slices.ContainsFunc(jsonx.Maps(c, "volumeMounts"), func(m object) bool { return m["mountPath"] == tokenPath }) {
			appendTo(c, "volumeMounts", object{"name": name, "readOnly": true, "mountPath": tokenPath})
			needed = true
		}
	}
	if needed && !present {
		appendTo(jsonx.Ensure(pod, "spec"), "volumes", object{"name": name, "projected": object{"defaultMode": int64(0o644), "sources": []any{
			object{"serviceAccountToken": object{"expirationSeconds": int64(3607), "path": "token"}},
			object{"configMap": object{"name": "kube-root-ca.crt", "items": []any{object{"key": "ca.crt", "path": "ca.crt"}}}},
			object{"downwardAPI": object{"items": []any{
				object{"path": "namespace", "fieldRef": object{"apiVersion": "v1", "fieldPath": "metadata.namespace"}},
			}}},
		}}})
	}
}

// checkAccountUse is the validating step of the plugin ServiceAccount, for a new pod and for its ephemeral containers.
func checkAccountUse(ctx context.Context, r *admit.Request) error {
	if r.Subresource != "ephemeralcontainers" {
		return onCreate(checkServiceAccount)(ctx, r)
	}
	if jsonx.String(r.Object, "spec", "serviceAccountName") == "" {
		return nil
	}
	account, err := accountOf(ctx, r)
	if err != nil {
		return err
	}
	return checkSecrets(object{"spec": object{"ephemeralContainers": jsonx.List(r.Object, "spec", "ephemeralContainers")}}, account)
}

func checkServiceAccount(ctx context.Context, r *admit.Request) error {
	name := jsonx.String(r.Object, "spec", "serviceAccountName")
	switch mirror := podrefs.IsMirror(r.Object); {
	case mirror && name != "":
		return errors.New("a mirror pod may not reference service accounts")
	case mirror && len(podrefs.Secrets(r.Object)) > 0:
		return errors.New("a mirror pod may not reference secrets")
	case mirror && anyVolume(r.Object, func(key string, _ object) bool { return key == "serviceAccountToken" }):
		return errors.New("a mirror pod may not use ServiceAccountToken volume projections")
	case mirror:
		return nil
	case name == "":
		return fmt.Errorf("no service account specified for pod %s/%s", r.Namespace, r.Name)
	}
	account, err := accountOf(ctx, r)
	if err != nil {
		return err
	}
	return checkSecrets(r.Object, account)
}

// checkSecrets keeps a pod to the Secrets that its account lists, if the account asks for that.
func checkSecrets(pod, account object) error {
	const key = "kubernetes.io/enforce-mountable-secrets"
	if enforce, _ := strconv.ParseBool(cmp.Or(jsonx.String(account, "metadata", "annotations", key), "false")); !enforce {
		return nil
	}
	for _, use := range secretsOf(pod) {
		if !slices.ContainsFunc(jsonx.Maps(account, use.listed), func(s object) bool { return s["name"] == use.name }) {
			return fmt.Errorf("%s is not allowed because service account %s does not reference that %s", use.where, nameOf(account), strings.TrimSuffix(use.listed, "s"))
		}
	}
	return nil
}

// anyVolume reports whether the source of one of a pod's volumes, or a projected source, passes a test.
func anyVolume(pod object, test func(key string, source object) bool) bool {
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		for _, holder := range append(jsonx.Maps(volume, "projected", "sources"), volume) {
			for key := range holder {
				if test(key, jsonx.Map(holder, key)) {
					return true
				}
			}
		}
	}
	return false
}

// A secretUse is a pod's reference to a Secret, and the list of its account that may allow it.
type secretUse struct{ name, where, listed string }

func secretsOf(pod object) (uses []secretUse) {
	add := func(name, listed, format string, args ...any) {
		if name != "" {
			uses = append(uses, secretUse{name, fmt.Sprintf(format+"=%q", append(args, name)...), listed})
		}
	}
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		add(jsonx.String(volume, "secret", "secretName"), "secrets", "volume with secret.secretName")
	}
	for _, list := range [][2]string{{"initContainers", "init container"}, {"containers", "container"}, {"ephemeralContainers", "ephemeral container"}} {
		for _, c := range jsonx.Maps(pod, "spec", list[0]) {
			for _, env := range jsonx.Maps(c, "env") {
				add(jsonx.String(env, "valueFrom", "secretKeyRef", "name"), "secrets", "%s %s with envVar %s referencing secret.secretName", list[1], c["name"], env["name"])
			}
			for _, source := range jsonx.Maps(c, "envFrom") {
				add(jsonx.String(source, "secretRef", "name"), "secrets", "%s %s with envFrom referencing secret.secretName", list[1], c["name"])
			}
		}
	}
	for i, secret := range jsonx.Maps(pod, "spec", "imagePullSecrets") {
		add(jsonx.String(secret, "name"), "imagePullSecrets", "imagePullSecrets[%d].name", i)
	}
	return uses
}
