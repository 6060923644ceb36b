package pods

import (
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func validateStatus(pod, old rule.Value) {
	status, before := pod.At("status"), old.At("status")
	status.At("qosClass").Immutable(before.At("qosClass"))
	status.At("nominatedNodeName").Optional(rule.Subdomain)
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
	restart := old.At("spec", "restartPolicy").Str()
	staysEnded(status.At("containerStatuses"), before.At("containerStatuses"), restart, nil)
	staysEnded(status.At("ephemeralContainerStatuses"), before.At("ephemeralContainerStatuses"), "Never", nil)
	sidecars := rule.Seen{}
	for c := range old.At("spec", "initContainers").Items() {
		sidecars[c.At("name").Str()] = c.At("restartPolicy").Is("Always")
	}
	staysEnded(status.At("initContainerStatuses"), before.At("initContainerStatuses"), restart, sidecars)
	claims, seen := rule.SeenOf(pod.At("spec", "resourceClaims").Strings("name")), rule.Seen{}
	for claim := range status.At("resourceClaimStatuses").Items() {
		if name := claim.At("name").Text(); !claims[name.Str()] {
			name.Invalid("must match the name of an entry in `spec.resourceClaims`")
		}
		claim.At("name").Unique(seen)
		claim.At("name").With(claim.At("resourceClaimName").V).Optional(rule.Subdomain)
	}
}

func linuxUser(user, spec rule.Value) {
	if spec.At("os", "name").Is("windows") {
		user.Absent("cannot be set for a windows pod")
		return
	}
	user.At("uid").Between(0, math.MaxInt32)
	user.At("gid").Between(0, math.MaxInt32)
	for group := range user.At("supplementalGroups").Items() {
		group.Between(0, math.MaxInt32)
	}
}

// addresses checks the addresses of a pod or of its host: at most one of each family.
func addresses(list rule.Value) {
	for item := range list.Items() {
		item.With(item.At("ip").V).Match(rule.IP)
		item.At("ip").WarnIP()
	}
	ips := list.Strings("ip")
	if i := slices.IndexFunc(ips, func(ip string) bool { return rule.IP(ip) != nil }); i >= 0 && len(ips) > 1 {
		list.Add(field.ErrorList{field.InternalError(list.Path(), fmt.Errorf("failed to check for dual stack with error:invalid IP[%d]: %s", i, ips[i]))})
	}
	if list.Len() > 2 || list.Len() == 2 && !rule.DualStack(ips) {
		list.As(`IP=""`).Invalid("may specify no more than one IP for each IP family")
	}
}

// staysEnded checks that no container that has ended for good runs again.
func staysEnded(statuses, old rule.Value, restartPolicy string, sidecars rule.Seen) {
	if restartPolicy == "Always" {
		return
	}
	ended := rule.Seen{}
	for status := range old.Items() {
		name, end := status.At("name").Str(), status.At("state", "terminated")
		ended[name] = end.Set() && !sidecars[name] && (restartPolicy == "Never" || !end.At("exitCode").Given())
	}
	for status := range statuses.Items() {
		if state := status.At("state"); ended[status.At("name").Str()] && !state.Has("terminated") {
			state.Forbidden("may not be transitioned to non-terminated state")
		}
	}
}
