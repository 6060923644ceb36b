package serviceaccount

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	group = "authentication.k8s.io"

	// The token that admission mounts in a pod asks for mountedSeconds, and gets extendedLife.
	mountedSeconds = 3607
	extendedLife   = 365 * 24 * time.Hour
)

// Subresource returns the subresource token of ServiceAccounts.
func (t *Tokens) Subresource() kind.Subresource {
	input := declare.Kind(kind.Kind{Group: group, Name: "TokenRequest", Plural: "tokenrequests", Namespaced: true}, kind.Version{}, declare.Rules{
		Default: func(o kind.Object) { declare.Fill(jsonx.Ensure(o, "spec"), "expirationSeconds", 3600) },
	})
	return kind.Subresource{Name: "token", Create: t.create, Input: &input}
}

func (t *Tokens) create(ctx context.Context, r *kind.Request) (kind.Object, error) {
	snapshot, err := t.store.Sync(ctx)
	if err != nil {
		return nil, err
	}
	account := snapshot.Get(storage.Key{Resource: "serviceaccounts", Namespace: r.Namespace, Name: r.Name})
	if account == nil {
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: "serviceaccounts"}, r.Name)
	}
	if err := validateRequest(r, account.UID()); err != nil {
		return nil, err
	}
	bound := &boundClaims{Namespace: r.Namespace, Account: reference{r.Name, account.UID()}}
	if ref := jsonx.Map(r.Object, "spec", "boundObjectRef"); ref != nil {
		if err := bound.bind(snapshot, ref); err != nil {
			return nil, err
		}
	}

	now, metadata := r.Now, jsonx.Ensure(r.Object, "metadata")
	metadata["name"], metadata["namespace"], metadata["uid"] = r.Name, r.Namespace, account.UID()
	metadata["creationTimestamp"] = source.Timestamp(now)
	end := now.Add(t.completeSpec(r))
	token, expiry := "", end
	if t.extends(jsonx.Map(r.Object, "spec"), bound) {
		bound.WarnAfter, expiry = jwt.NewNumericDate(end), now.Add(extendedLife)
	}
	if !r.DryRun {
		token, err = t.sign(ctx, &claims{Bound: bound, Claims: jwt.Claims{
			Issuer: t.Issuers[0], Subject: accountuser.Name(r.Namespace, r.Name), ID: string(uuid.NewUUID()),
			Audience: jsonx.Strings(r.Object, "spec", "audiences"),
			IssuedAt: jwt.NewNumericDate(now), NotBefore: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(expiry),
		}})
	}
	r.Object["status"] = map[string]any{"token": token, "expirationTimestamp": source.Timestamp(end)}
	return r.Object, err
}

// completeSpec makes the spec say what the token will have, and returns how long it will last.
func (t *Tokens) completeSpec(r *kind.Request) time.Duration {
	spec := jsonx.Ensure(r.Object, "spec")
	if len(jsonx.List(spec, "audiences")) == 0 {
		spec["audiences"] = jsonx.FromStrings(t.Audiences)
	}
	seconds, _ := jsonx.Int(spec, "expirationSeconds")
	if limit := int64(t.MaxExpiration / time.Second); limit > 0 && seconds > limit {
		r.Warnings = append(r.Warnings, fmt.Sprintf("requested expiration of %d seconds shortened to %d seconds", seconds, limit))
		seconds, spec["expirationSeconds"] = limit, limit
	}
	return time.Duration(seconds) * time.Second
}

// extends reports whether a token is a pod's own for this server. That one outlasts the
// expiry in its status, for the sake of programs that read it only once. It still ends with its pod.
func (t *Tokens) extends(spec kind.Object, bound *boundClaims) bool {
	seconds, _ := jsonx.Int(spec, "expirationSeconds")
	foreign := func(audience string) bool { return !slices.Contains(t.Audiences, audience) }
	return !t.DisableExtension && bound.Pod != nil && seconds == mountedSeconds && !slices.ContainsFunc(jsonx.Strings(spec, "audiences"), foreign)
}

// validateRequest is not the kind's Validate, because the reference looks for the account first.
func validateRequest(r *kind.Request, accountUID string) error {
	invalid := func(name string, check func(request, _ rule.Value)) error {
		if errs := declare.Check(r, check); len(errs) > 0 {
			return apierrors.NewInvalid(schema.GroupKind{Group: group, Kind: "TokenRequest"}, name, errs)
		}
		return nil
	}
	if name := jsonx.String(r.Object, "metadata", "name"); name != "" && name != r.Name {
		return invalid(r.Name, func(o, _ rule.Value) {
			o.At("metadata", "name").Invalid("must match the service account name if specified")
		})
	}
	if uid := jsonx.String(r.Object, "metadata", "uid"); uid != "" && uid != accountUID {
		return apierrors.NewConflict(schema.GroupResource{Group: group, Resource: "TokenRequest"}, r.Name,
			fmt.Errorf("the UID in the token request (%s) does not match the UID of the service account (%s)", uid, accountUID))
	}
	return invalid("", func(o, _ rule.Value) {
		seconds := o.At("spec", "expirationSeconds")
		seconds.AtLeast(600, "may not specify a duration less than 10 minutes")
		if seconds.Int() > 1<<32 {
			seconds.Invalid("may not specify a duration larger than 2^32 seconds")
		}
	})
}

// bind makes the token last no longer than the object that a boundObjectRef names.
func (b *boundClaims) bind(s *store.Snapshot, ref map[string]any) error {
	gvk := schema.FromAPIVersionAndKind(jsonx.String(ref, "apiVersion"), jsonx.String(ref, "kind"))
	key := storage.Key{Namespace: b.Namespace, Name: jsonx.String(ref, "name")}
	var claim **reference
	switch gvk.GroupKind() {
	case schema.GroupKind{Kind: "Pod"}:
		key.Resource, claim = "pods", &b.Pod
	case schema.GroupKind{Kind: "Secret"}:
		key.Resource, claim = "secrets", &b.Secret
	case schema.GroupKind{Kind: "Node"}:
		key.Resource, key.Namespace, claim = "nodes", "", &b.Node
	default:
		return apierrors.NewBadRequest(fmt.Sprintf("cannot bind token to object of type %s", gvk))
	}
	if problems := rule.PathSegment(key.Name); len(problems) > 0 {
		return apierrors.NewBadRequest(fmt.Sprintf("Name parameter invalid: %q: %s", key.Name, strings.Join(problems, ";")))
	}
	entry := s.Get(key)
	if entry == nil {
		return apierrors.NewNotFound(schema.GroupResource{Resource: key.Resource}, key.Name)
	}
	*claim = &reference{key.Name, entry.UID()}
	if b.Pod != nil {
		if err := b.checkPod(s, decode(entry)); err != nil {
			return err
		}
	}
	if uid := jsonx.String(ref, "uid"); uid != "" && uid != entry.UID() {
		return apierrors.NewConflict(schema.GroupResource{Resource: gvk.Kind}, key.Name, fmt.Errorf(
			"the UID in the bound object reference (%s) does not match the UID in record. The object might have been deleted and then recreated", uid))
	}
	return nil
}

// checkPod refuses the pod of another account, and notes the pod's node.
func (b *boundClaims) checkPod(s *store.Snapshot, pod map[string]any) error {
	if jsonx.String(pod, "spec", "serviceAccountName") != b.Account.Name {
		return apierrors.NewBadRequest(fmt.Sprintf("cannot bind token for serviceaccount %q to pod running with different serviceaccount name.", b.Account.Name))
	}
	if name := jsonx.String(pod, "spec", "nodeName"); name != "" {
		b.Node = &reference{Name: name}
		if node := s.Get(storage.Key{Resource: "nodes", Name: name}); node != nil {
			b.Node.UID = node.UID()
		}
	}
	return nil
}
