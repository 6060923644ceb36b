package podspec

import (
	"fmt"
	"math"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Rules check pod specs.
type Rules struct {
	// NoPrivileged refuses privileged containers.
	NoPrivileged bool

	mountOption  bool // whether seLinuxChangePolicy may be MountOption
	restartsInit bool // whether an init container that is no sidecar may restart to be resized
}

// Since returns the rules for an update of a Pod or a template, which may keep using what is otherwise switched off.
func (r Rules) Since(old rule.Value) Rules {
	r.mountOption = old.At("spec", "securityContext").Has("seLinuxChangePolicy")
	for c := range old.At("spec", "initContainers").Items() {
		r.restartsInit = r.restartsInit || !c.At("restartPolicy").Is("Always") && c.At("resizePolicy").Find("restartPolicy", "RestartContainer").Set()
	}
	return r
}

// A pod is a spec under check, with what its containers may refer to.
type pod struct {
	Rules
	spec    rule.Value
	volumes map[string]rule.Value
	claims  rule.Seen
	scratch map[string]bool // whether each volume is an emptyDir; made on demand
}

// Template checks a pod template.
func (r Rules) Template(template rule.Value) {
	Metadata(template)
	r.check(template.At("spec"), rule.Value{})
	MatchProfiles(template)
	template.At("spec", "ephemeralContainers").Absent("ephemeral containers not allowed in pod template")
}

// Metadata checks a template's labels and annotations.
func Metadata(template rule.Value) {
	meta := template.With(template.At("metadata").V) // the reference leaves "metadata" out of these paths
	meta.At("labels").Labels()
	meta.At("annotations").Annotations()
	Annotations(meta.At("annotations"), template.At("spec"))
}

// Replicated checks the template of a kind whose pods run for ever.
func (r Rules) Replicated(template rule.Value, kindName string) {
	r.Template(template)
	RunsForEver(template, kindName)
}

// RunsForEver checks that a template's pods do not end of their own accord.
func RunsForEver(template rule.Value, kindName string) {
	template.At("spec", "restartPolicy").OneOf("Always")
	template.At("spec", "activeDeadlineSeconds").Absent("activeDeadlineSeconds in " + kindName + " is not Supported")
}

// Pod checks the spec of a Pod.
func (r Rules) Pod(pod rule.Value) { r.check(pod.At("spec"), pod) }

// check checks the spec of a Pod, which is its owner, or of a template, for which the owner is not set.
func (r Rules) check(spec, owner rule.Value) {
	p := pod{Rules: r, spec: spec, volumes: volumes(spec.At("volumes"), owner.At("metadata", "name").Str())}
	if claims := spec.At("resourceClaims"); claims.Set() && owner.At("metadata", "annotations").Has("kubernetes.io/config.mirror") {
		for range claims.Items() {
			owner.Entry("").Forbidden("static pods do not support resource claims")
		}
		p.claims = rule.SeenOf(claims.Strings("name"))
	} else {
		p.claims = resourceClaims(claims)
	}
	p.containers()
	p.podResources()
	p.hostNamespaces()
	p.podSecurity()
	operatingSystem(spec)
	scheduling(spec)
	dns(spec)
	spec.At("restartPolicy").OneOf("Always", "OnFailure", "Never")
	spec.At("activeDeadlineSeconds").Between(1, math.MaxInt32)
	for _, key := range []string{"serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"} {
		spec.At(key).Optional(rule.Subdomain)
	}
	for gate := range spec.At("readinessGates").Items() {
		gate.At("conditionType").Match(rule.Qualified)
	}
}

func resourceClaims(claims rule.Value) rule.Seen {
	names := rule.Seen{}
	for claim := range claims.Items() {
		if name := claim.At("name"); names[name.Str()] {
			name.Duplicate()
		} else if name.Need() {
			name.Match(rule.Label)
			names[name.Str()] = true
		}
		const shape = "Name ResourceClaimName ResourceClaimTemplateName"
		switch sources := claim.Present("resourceClaimName", "resourceClaimTemplateName"); len(sources) {
		case 0:
			claim.As(shape).Invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`")
		case 2:
			claim.As(shape).Invalid("at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified")
		}
		claim.At("resourceClaimName").Optional(rule.Subdomain)
		claim.At("resourceClaimTemplateName").Optional(rule.Subdomain)
	}
	return names
}

func (p *pod) hostNamespaces() {
	spec := p.spec
	if spec.At("shareProcessNamespace").True() && spec.At("hostPID").True() {
		holder := spec
		if spec.Until(34) {
			holder = spec.At("securityContext")
		}
		holder.At("shareProcessNamespace").With(true).Invalid("ShareProcessNamespace and HostPID cannot both be enabled")
	}
	if spec.At("hostNetwork").True() {
		for c := range spec.At("containers").Items() {
			for port := range c.At("ports").Items() {
				if host := port.At("hostPort"); host.Given() && !host.Equal(port.At("containerPort")) {
					host.Invalid("must match `containerPort` when `hostNetwork` is true")
				}
			}
		}
	}
	if !spec.At("hostUsers").False() {
		return
	}
	for key, shown := range map[string]string{"hostNetwork": "hostNetwork", "hostPID": "HostPID", "hostIPC": "HostIPC"} {
		if spec.At(key).True() {
			spec.At(shown).Forbidden("when `hostUsers` is false")
		}
	}
	for c := range Containers(spec) {
		c.At("volumeDevices").Absent("when `hostUsers` is false")
	}
}

func dns(spec rule.Value) {
	spec.At("hostname").Optional(rule.Label)
	spec.At("subdomain").Optional(rule.Label)
	if name := spec.At("hostnameOverride"); name.Set() {
		for _, key := range []string{"setHostnameAsFQDN", "hostNetwork"} {
			if spec.At(key).True() {
				name.Forbidden("may not be specified when " + key + " is true")
			}
		}
		name.MaxBytes(64)
		name.Match(rule.Subdomain)
	}
	spec.At("dnsPolicy").OneOf("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")
	for alias := range spec.At("hostAliases").Items() {
		alias.At("ip").OldIP()
		alias.At("hostnames").Each(rule.Subdomain)
	}
	config := spec.At("dnsConfig")
	servers, searches := config.At("nameservers"), config.At("searches")
	if spec.At("dnsPolicy").Is("None") &&
		(!config.Exists("must provide `dnsConfig` when `dnsPolicy` is None") || !servers.NeedFor("must provide at least one DNS nameserver when `dnsPolicy` is None")) {
		return
	}
	if servers.Len() > 3 {
		servers.Invalid("must not have more than 3 nameservers")
	}
	for server := range servers.Items() {
		server.OldIP()
	}
	if searches.Len() > 32 {
		searches.Invalid("must not have more than 32 search paths")
	}
	if len(strings.Join(searches.Strings(), " ")) > 2048 {
		searches.Invalid("must not have more than 2048 characters (including spaces) in the search list")
	}
	for search := range searches.Items() {
		if !search.Is(".") {
			search.With(strings.TrimSuffix(search.Str(), ".")).Match(searchDomain)
		}
	}
	for option := range config.At("options").Items() {
		if !option.At("name").Given() {
			option.Required("must not be empty")
		}
	}
}

// searchDomain is the format of a DNS subdomain whose labels may hold, or start with, underscores.
func searchDomain(s string) []string {
	plain := strings.ReplaceAll(strings.ReplaceAll("."+s, "._", "."), "_", "-")[1:]
	var problems []string
	if len(s) > 253 {
		problems = append(problems, "must be no more than 253 characters")
	}
	if plain == strings.ToLower(plain) && isHostName(plain, len(plain)) {
		return problems
	}
	const label = "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
	return append(problems, fmt.Sprintf("a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must start "+
		`and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '%s(\.%s)*')`, label, label))
}
