package certificates

import (
	"context"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// longestWait bounds the time after which the approver asks again about a request.
const longestWait = 15 * time.Minute

// An approver approves a request for a kubelet's client certificate if the authorizers allow its author to have one.
type approver struct {
	everyRequest
	control.Env
}

func (a approver) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	csr := decode(e)
	if jsonx.String(csr, "spec", "signerName") != kubeletClientSigner || has(csr, approved) || has(csr, denied) || certificate(csr) != "" {
		return nil
	}
	request, err := parseRequest(csr)
	if err != nil || checkKubeletClient(request, jsonx.Strings(csr, "spec", "usages")) != nil {
		return nil
	}
	// The right may be granted later, by an authorizer whose changes no log shows. The waits grow with the request's age.
	now := a.Source.Now()
	age := now.Sub(timeAt(csr, "metadata", "creationTimestamp"))
	a.PlanAt(q, key, now.Add(min(max(age, time.Second), longestWait)))
	return func(ctx context.Context) error {
		message, err := a.grounds(ctx, authorOf(csr), request.Subject.CommonName)
		if message == "" {
			return err
		}
		ref := control.RefTo(key)
		ref.Subresource = "approval"
		_, err = a.Client.Update(ctx, ref, func(latest kind.Object) error {
			// Another request of the same name must not get this one's approval.
			if jsonx.String(latest, "metadata", "uid") == e.UID() && !has(latest, approved) && !has(latest, denied) {
				addCondition(latest, approved, "AutoApproved", message)
			}
			return nil
		})
		return err
	}
}

// grounds returns the message with which a user's request for a node's certificate is approved, or "" if it is not.
func (a approver) grounds(ctx context.Context, user auth.User, node string) (string, error) {
	may := func(subresource string) (bool, error) {
		d, err := a.Client.Authorize(ctx, &auth.Request{User: user, Verb: "create", Group: group, Version: "*", Resource: plural, Subresource: subresource})
		return d.Verdict == auth.Allow, err
	}
	if user.Name == node {
		if allowed, _ := may("selfnodeclient"); allowed { // an authorizer that fails here fails below too
			return "Auto approving self kubelet client certificate after SubjectAccessReview.", nil
		}
	}
	allowed, err := may("nodeclient")
	if !allowed {
		return "", err
	}
	return "Auto approving kubelet client certificate after SubjectAccessReview.", nil
}

func authorOf(csr kind.Object) auth.User {
	spec := jsonx.Map(csr, "spec")
	user := auth.User{Name: jsonx.String(spec, "username"), UID: jsonx.String(spec, "uid"), Groups: jsonx.Strings(spec, "groups"), Extra: map[string][]string{}}
	for name := range jsonx.Map(spec, "extra") {
		user.Extra[name] = jsonx.Strings(spec, "extra", name)
	}
	return user
}
