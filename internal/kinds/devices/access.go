package devices

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// guardStatus wants, since 1.36, a right of its own for each part of a claim's status: one for the scheduler's, and one for each driver's.
func guardStatus(k kind.Kind) kind.Kind {
	validate := k.Validate
	k.Validate = func(ctx context.Context, r *kind.Request) field.ErrorList {
		errs := validate(ctx, r)
		if r.Subresource != "status" || r.Release.Until(35) {
			return errs
		}
		return slices.Concat(errs, checkBindingRight(ctx, r), checkDriverRights(ctx, r))
	}
	return k
}

func checkBindingRight(ctx context.Context, r *kind.Request) field.ErrorList {
	status, old := rule.Of(r.Object).At("status"), rule.Of(r.OldObject).At("status")
	if status.At("allocation").Equal(old.At("allocation")) && status.At("reservedFor").Equal(old.At("reservedFor")) {
		return nil
	}
	if refusal := refusalOf(ctx, r, auth.Request{Subresource: "binding"}, r.Verb); refusal != "" {
		return field.ErrorList{field.Forbidden(field.NewPath("status", "allocation"), fmt.Sprintf(
			`changing status.allocation or status.reservedFor requires resource="resourceclaims/binding", verb=%q permission: %s`, r.Verb, refusal))}
	}
	return nil
}

func checkDriverRights(ctx context.Context, r *kind.Request) (errs field.ErrorList) {
	verbs := []string{"arbitrary-node:" + r.Verb}
	if runsOnNodeOf(r.User, r.Object) {
		verbs = []string{"associated-node:" + r.Verb, verbs[0]}
	}
	for _, driver := range changedDrivers(r.Object, r.OldObject) {
		if refusal := refusalOf(ctx, r, auth.Request{Subresource: "driver", Namespace: r.Namespace, Name: driver}, verbs...); refusal != "" {
			errs = append(errs, field.Forbidden(field.NewPath("status", "devices"), fmt.Sprintf(
				`changing status.devices requires resource="resourceclaims/driver", verb="%v" permission: %s`, verbs, refusal)))
		}
	}
	return errs
}

// changedDrivers returns, sorted, those with a change in status.devices. What goes with the allocation is no change of theirs.
func changedDrivers(claim, old kind.Object) (drivers []string) {
	if jsonx.Map(claim, "status", "allocation") == nil {
		return nil
	}
	balance := map[[2]string]int{} // by driver and entry
	for i, o := range []kind.Object{claim, old} {
		for _, device := range jsonx.Maps(o, "status", "devices") {
			balance[[2]string{jsonx.String(device, "driver"), string(jsonx.Append(nil, device))}] += 1 - 2*i
		}
	}
	for key, n := range balance {
		if n != 0 {
			drivers = append(drivers, key[0])
		}
	}
	slices.Sort(drivers)
	return slices.Compact(drivers)
}

// runsOnNodeOf reports whether a user is a service account whose token is bound to the one node that a claim is allocated on.
func runsOnNodeOf(u auth.User, claim kind.Object) bool {
	terms := rule.Of(claim).At("status", "allocation", "nodeSelector", "nodeSelectorTerms")
	fields, node := terms.Item(0).At("matchFields"), u.Extra["authentication.kubernetes.io/node-name"]
	only := fields.Item(0)
	return strings.HasPrefix(u.Name, accountuser.Prefix) && len(node) == 1 && terms.Len() == 1 && fields.Len() == 1 &&
		only.At("key").Is("metadata.name") && only.At("operator").Is("In") && slices.Equal(only.At("values").Strings(), node)
}

// refusalOf returns "" if the user has one of the verbs on a subresource of claims, and else the words of a 403.
func refusalOf(ctx context.Context, r *kind.Request, ask auth.Request, verbs ...string) string {
	ask.User, ask.Group, ask.Version, ask.Resource = r.User, "resource.k8s.io", r.Version, "resourceclaims"
	for _, ask.Verb = range verbs {
		if d, _ := r.Client.Authorize(ctx, &ask); d.Verdict == auth.Allow {
			return ""
		}
	}
	subject, scope := ask.Resource+"."+ask.Group, "at the cluster scope"
	if ask.Namespace != "" {
		subject, scope = fmt.Sprintf("%s %q", subject, ask.Name), fmt.Sprintf("in the namespace %q", ask.Namespace)
	}
	return fmt.Sprintf(`%s is forbidden: User %q cannot %s resource "%s/%s" in API group %q %s`,
		subject, r.User.Name, verbs[0], ask.Resource, ask.Subresource, ask.Group, scope)
}
