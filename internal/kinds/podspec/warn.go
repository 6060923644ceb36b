package podspec

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// WarnOwner warns about the template at a path in a new object, or in one whose generation has risen.
func WarnOwner(object, old rule.Value, path ...string) {
	if !object.At("metadata", "generation").Equal(old.At("metadata", "generation")) {
		Warn(object.At(path...))
		warnTemplateAppArmor(object.At(path...))
	}
}

// WarnName warns of a new object whose name will not do as the start of a host's name.
func WarnName(object, old rule.Value, consequence string) {
	name := object.At("metadata", "name")
	if problems := rule.Label(name.Str()); !old.Set() && len(problems) > 0 {
		name.Warn("this is used in %s, which can result in surprising behavior; a DNS label is recommended: %v", consequence, problems)
	}
}

// Warn warns of what is accepted in a pod or a template, but is deprecated or probably a mistake.
func Warn(pod rule.Value) {
	if !pod.Clean() {
		return // they would not be sent, and could repeat names of any length
	}
	spec := pod.At("spec")
	warnScheduling(spec)
	warnVolumes(spec)
	warnAnnotations(pod)
	ips, secrets := rule.Seen{}, rule.Seen{}
	for alias := range spec.At("hostAliases").Items() {
		if ip := alias.At("ip"); ips.Again(ip.Str()) {
			ip.Warn("duplicate ip %q", ip)
		}
	}
	for secret := range spec.At("imagePullSecrets").Items() {
		name := secret.At("name")
		if !name.Given() {
			name.Warn("invalid empty name %q", "")
		}
		if secrets.Again(name.Str()) {
			name.Warn("duplicate name %q", name)
		}
	}
	for c := range Containers(spec) {
		warnContainer(c)
	}
	warnPorts(spec)
	warnBytes(spec.At("overhead"))
	if grace := spec.At("terminationGracePeriodSeconds"); grace.Int() < 0 {
		grace.Warn("must be >= 0; negative values are invalid and will be treated as 1")
	}
	for server := range spec.At("dnsConfig", "nameservers").Items() {
		server.WarnIP()
	}
	for alias := range spec.At("hostAliases").Items() {
		alias.At("ip").WarnIP()
	}
}

// SuccessorLabel returns the label of nodes that has replaced a beta one, or "".
func SuccessorLabel(key string) string {
	switch key {
	case "beta.kubernetes.io/arch", "beta.kubernetes.io/os":
		return strings.TrimPrefix(key, "beta.")
	case "failure-domain.beta.kubernetes.io/region", "failure-domain.beta.kubernetes.io/zone":
		return "topology." + strings.TrimPrefix(key, "failure-domain.beta.")
	case "beta.kubernetes.io/instance-type":
		return "node.kubernetes.io/instance-type"
	}
	return ""
}

// DeprecatedLabel says what is to be used in place of a node's label, or "" if the label is current.
func DeprecatedLabel(key string) string {
	switch successor := SuccessorLabel(key); {
	case strings.HasPrefix(successor, "kubernetes.io/"):
		return fmt.Sprintf("deprecated since v1.14; use %q instead", successor)
	case successor != "":
		return fmt.Sprintf("deprecated since v1.17; use %q instead", successor)
	case key == "node-role.kubernetes.io/master":
		return `use "node-role.kubernetes.io/control-plane" instead`
	}
	return ""
}

// WarnLabel warns of a key that names a deprecated label of nodes.
func WarnLabel(key rule.Value) {
	if advice := DeprecatedLabel(key.Str()); advice != "" {
		key.Warn("%s is %s", key, advice)
	}
}

// WarnNodeTerm warns of deprecated labels in a term that selects nodes.
func WarnNodeTerm(term rule.Value) {
	for e := range term.At("matchExpressions").Items() {
		WarnLabel(e.At("key"))
		for value := range e.At("values").Items() {
			for _, problem := range rule.LabelValue(value.Str()) {
				value.Warn("%s is invalid, %s", value, problem)
			}
		}
	}
}

func warnScheduling(spec rule.Value) {
	for key, value := range spec.At("nodeSelector").Entries() {
		if advice := DeprecatedLabel(key); advice != "" {
			value.Warn("%s", advice)
		}
	}
	affinity := spec.At("affinity")
	if affinity.Set() {
		for term := range affinity.At("nodeAffinity", Required, "nodeSelectorTerms").Items() {
			WarnNodeTerm(term)
		}
		for term := range affinity.At("nodeAffinity", Preferred).Items() {
			WarnNodeTerm(term.At("preference"))
		}
	}
	for c := range spec.At("topologySpreadConstraints").Items() {
		WarnLabel(c.At("topologyKey"))
		warnNoSelector(c)
	}
	for term := range AffinityTerms(spec) {
		warnNoSelector(term)
	}
}

// AffinityTerms yields the terms by which a pod seeks or avoids other pods.
func AffinityTerms(spec rule.Value) iter.Seq[rule.Value] {
	var terms []rule.Value
	for _, key := range spec.At("affinity").Present("podAffinity", "podAntiAffinity") {
		terms = slices.AppendSeq(terms, spec.At("affinity", key, Required).Items())
		for term := range spec.At("affinity", key, Preferred).Items() {
			terms = append(terms, term.At("podAffinityTerm"))
		}
	}
	return slices.Values(terms)
}

func warnNoSelector(term rule.Value) {
	if selector := term.At("labelSelector"); !selector.Set() {
		selector.Warn("a null labelSelector results in matching no pod")
	}
}

// WarnStorage warns of the source at a key, if its type of volume is deprecated.
func WarnStorage(holder rule.Value, key string) {
	if since := deprecatedStorage(key); since != "" {
		holder.At(strings.Replace(key, "storageos", "storageOS", 1)).Warn("%s", since) // as the reference spells it
	}
}

// deprecatedStorage says since when a type of volume is deprecated, or "" if it is not.
func deprecatedStorage(sourceType string) string {
	switch sourceType {
	case "photonPersistentDisk":
		return "deprecated in v1.11, non-functional in v1.16+"
	case "gitRepo":
		return "deprecated in v1.11, and disabled by default in v1.33+"
	case "scaleIO":
		return "deprecated in v1.16, non-functional in v1.22+"
	case "flocker", "storageos", "quobyte":
		return "deprecated in v1.22, non-functional in v1.25+"
	case "glusterfs":
		return "deprecated in v1.25, non-functional in v1.26+"
	case "cephfs", "rbd":
		return "deprecated in v1.28, non-functional in v1.31+"
	}
	return ""
}

func warnVolumes(spec rule.Value) {
	for volume := range spec.At("volumes").Items() {
		for key := range volume.Map() {
			WarnStorage(volume, key)
		}
		warnFiles(volume)
		if volume.Has("ephemeral") {
			claimspec.Warn(volume.At("ephemeral", "volumeClaimTemplate", "spec"))
		}
	}
}

func warnAnnotations(pod rule.Value) {
	annotations := pod.At("metadata", "annotations")
	if !annotations.Given() {
		return
	}
	for _, key := range annotations.Present("scheduler.alpha.kubernetes.io/critical-pod") {
		annotations.Entry(key).Warn(`non-functional in v1.16+; use the "priorityClassName" field instead`)
	}
	for _, key := range annotations.Present("security.alpha.kubernetes.io/sysctls", "security.alpha.kubernetes.io/unsafe-sysctls") {
		annotations.Entry(key).Warn(`non-functional in v1.11+; use the "sysctls" field instead`)
	}
	const seccompAdvice = `non-functional in v1.27+; use the "seccompProfile" field instead`
	podContext := pod.At("spec", "securityContext")
	if annotations.Has(seccompPodKey) && !podContext.Has("seccompProfile") {
		annotations.Entry(seccompPodKey).Warn(seccompAdvice)
	}
	for c := range Containers(pod.At("spec")) {
		name, context := c.At("name").Str(), c.At("securityContext")
		if annotations.Has(seccompPrefix+name) && !context.Has("seccompProfile") {
			annotations.Entry(seccompPrefix + name).Warn(seccompAdvice)
		}
	}
}

// warnBytes warns of the amounts in a list of resources that are not whole bytes.
func warnBytes(list rule.Value) {
	for _, name := range []string{"memory", "ephemeral-storage"} {
		if list.Has(name) && list.At(name).Fractional() {
			list.Entry(name).Warn("fractional byte value %q is invalid, must be an integer", list.At(name))
		}
	}
}

func warnContainer(c rule.Value) {
	resources := c.At("resources")
	warnBytes(resources.At("limits"))
	warnBytes(resources.At("requests"))
	names := rule.Seen{}
	for env := range c.At("env").Items() {
		name, value := env.At("name").Str(), env.At("value").Str()
		if itself := "$(" + name + ")"; names.Again(name) && (value == itself || !strings.Contains(value, itself)) {
			env.Warn("hides previous definition of %q, which may be dropped when using apply", name)
		}
	}
}

func warnPorts(spec rule.Value) {
	const maxRivals = 16 // of one port, so that the warnings do not grow with the square of the ports
	rivals, named := map[string][]rule.Value{}, map[string]rule.Value{}
	for c := range Containers(spec) {
		for port := range c.At("ports").Items() {
			if port.Has("hostIP") && !port.Has("hostPort") {
				port.Warn("hostIP set without hostPort: %s", showPort(port))
			}
			key := port.At("containerPort").String() + "/" + port.At("protocol").Str()
			for _, other := range rivals[key] {
				warnRival(port, other)
			}
			if len(rivals[key]) < maxRivals {
				rivals[key] = append(rivals[key], port)
			}
			if name := port.At("name").Str(); named[name].Set() {
				port.Warn("duplicate port name %q with %s, services and probes that select ports by name will use %[2]s", name, named[name].Path())
			} else if name != "" {
				named[name] = port
			}
		}
	}
}

func warnRival(port, other rule.Value) {
	switch {
	case port.EqualBut(other, "name"):
		port.Warn("duplicate port definition with %s", other.Path())
	case !port.Has("hostPort") || !other.Has("hostPort"):
		port.Warn("overlapping port definition with %s", other.Path())
	case port.At("hostPort").Equal(other.At("hostPort")) && port.Has("hostIP") != other.Has("hostIP"):
		port.Warn("dangerously ambiguous port definition with %s", other.Path())
	}
}

func showPort(port rule.Value) string {
	return fmt.Sprintf("{Name:%s HostPort:0 ContainerPort:%s Protocol:%s HostIP:%s}", port.At("name"), port.At("containerPort"), port.At("protocol"), port.At("hostIP"))
}
