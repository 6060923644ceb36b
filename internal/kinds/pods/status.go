package pods

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func validateStatus(pod, old rule.Value) {
	status, before := pod.At("status"), old.At("status")
	status.At("qosClass").Immutable(before.At("qosClass"))
	nominated := status.At("nominatedNodeName")
	nominated.Optional(rule.Subdomain)
	if nominated.Given() && pod.Since(35) && old.At("spec").Has("nodeName") {
		nominated.Frozen(before.At("nominatedNodeName"), "may not be set on pods that are already bound to a node")
	}
	status.At("observedGeneration").AtLeast(0, "must be a non-negative integer")
	for condition := range status.At("conditions").Items() {
		condition.At("Type").With(condition.At("type").V).Match(rule.Qualified)
		condition.At("observedGeneration").AtLeast(0, "must be a non-negative integer")
	}
	addresses(status.At("podIPs"))
	addresses(status.At("hostIPs"))
	if first := status.At("hostIPs").Item(0).At("ip"); status.Has("hostIPs") && !first.Equal(status.At("hostIP")) {
		first.Text().Invalid("must be equal to `hostIP`")
	}
	for _, list := range []string{"containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"} {
		for c := range status.At(list).Items() {
			if c.Has("user") {
				linuxUser(c.At("user", "linux"), pod.At("spec"))
			}
		}
	}
	if spec := old.At("spec"); !restartsAll(spec) {
		policy := spec.At("restartPolicy").Str()
		staysEnded(status.At("containerStatuses"), before.At("containerStatuses"), spec.At("containers"), policy)
		staysEnded(status.At("initContainerStatuses"), before.At("initContainerStatuses"), spec.At("initContainers"), policy)
	}
	staysEnded(status.At("ephemeralContainerStatuses"), before.At("ephemeralContainerStatuses"), rule.Value{}, "Never")
	validateHealth(status, pod.At("spec"))
	validateExtendedClaim(status.At("extendedResourceClaimStatus"), pod.At("spec"))
	claims, seen := rule.SeenOf(pod.At("spec", "resourceClaims").Strings("name")), rule.Seen{}
	for claim := range status.At("resourceClaimStatuses").Items() {
		if name := claim.At("name").Text(); !claims[name.Str()] {
			name.Invalid("must match the name of an entry in `spec.resourceClaims`")
		}
		claim.At("name").Unique(seen)
		made := claim.At("resourceClaimName")
		if claim.Until(34) {
			made = claim.At("name").With(made.V) // the reference's path
		}
		made.Optional(rule.Subdomain)
	}
}

func linuxUser(user, spec rule.Value) {
	if spec.At("os", "name").Is("windows") {
		user.Absent("cannot be set for a windows pod")
		return
	}
	if user.Since(35) {
		user.At("uid").Between(0, math.MaxUint32)
	} else {
		user.At("uid").Between(0, math.MaxInt32)
	}
	user.At("gid").Between(0, math.MaxInt32)
	for group := range user.At("supplementalGroups").Items() {
		group.Between(0, math.MaxInt32)
	}
}

// addresses checks the addresses of a pod or of its host: at most one of each family.
func addresses(list rule.Value) {
	for item := range list.Items() {
		item.With(item.At("ip").V).OldIP()
		item.At("ip").WarnIP()
	}
	ips := list.Strings("ip")
	bad := slices.IndexFunc(ips, func(ip string) bool { return rule.IP(ip) != nil })
	if bad >= 0 && len(ips) > 1 {
		list.Add(field.ErrorList{field.InternalError(list.Path(), fmt.Errorf("failed to check for dual stack with error:invalid IP[%d]: %s", bad, ips[bad]))})
	}
	if list.Len() > 2 || list.Len() == 2 && (bad >= 0 || !rule.DualStack(ips)) {
		list.As(`IP=""`).Invalid("may specify no more than one IP for each IP family")
	}
}

// restartsAll reports whether a container can have all the others started again.
func restartsAll(spec rule.Value) bool {
	for c := range podspec.Containers(spec) {
		if c.At("restartPolicyRules").Find("action", "RestartAllContainers").Set() {
			return true
		}
	}
	return false
}

// restartsAfter reports whether a container is started again once it has ended with a code. The policy is its pod's.
func restartsAfter(c rule.Value, code int64, policy string) bool {
	for r := range c.At("restartPolicyRules").Items() {
		if codes := r.At("exitCodes"); slices.Contains(codes.At("values").List(), any(code)) == codes.At("operator").Is("In") {
			return true
		}
	}
	policy = cmp.Or(c.At("restartPolicy").Str(), policy)
	return policy == "Always" || policy == "OnFailure" && code != 0
}

// byName returns the items of some lists by their names.
func byName(lists ...rule.Value) map[string]rule.Value {
	items := map[string]rule.Value{}
	for _, list := range lists {
		for item := range list.Items() {
			items[item.At("name").Str()] = item
		}
	}
	return items
}

// staysEnded checks that no container that has ended for good runs again.
func staysEnded(statuses, old, containers rule.Value, policy string) {
	ended, specs := rule.Seen{}, byName(containers)
	for status := range old.Items() {
		name, end := status.At("name").Str(), status.At("state", "terminated")
		ended[name] = end.Set() && !restartsAfter(specs[name], end.At("exitCode").Int(), policy)
	}
	for status := range statuses.Items() {
		if state := status.At("state"); ended[status.At("name").Str()] && !state.Has("terminated") {
			state.Forbidden("may not be transitioned to non-terminated state")
		}
	}
}
