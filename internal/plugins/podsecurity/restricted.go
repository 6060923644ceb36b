package podsecurity

import (
	"cmp"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func (p *subject) escalation() {
	names := p.where(func(c object) bool { return jsonx.Get(c, "securityContext", "allowPrivilegeEscalation") != false })
	p.report("allowPrivilegeEscalation != false", must(containers(names), "must set securityContext.allowPrivilegeEscalation=false"))
}

func (p *subject) droppedCapabilities() {
	names := p.where(func(c object) bool {
		return !slices.Contains(jsonx.Strings(c, "securityContext", "capabilities", "drop"), "ALL")
	})
	p.report("unrestricted capabilities", must(containers(names), `must set securityContext.capabilities.drop=["ALL"]`), p.capabilitiesBeyond("NET_BIND_SERVICE"))
}

func (p *subject) volumeTypes() {
	allowed := []string{"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret"}
	var names []string
	types := set{}
	for _, volume := range jsonx.Maps(p.spec, "volumes") {
		for source := range volume {
			if types.note(source, !slices.Contains(allowed, source)) {
				names = append(names, jsonx.String(volume, "name"))
			}
		}
	}
	if names != nil {
		p.report("restricted volume types", plural(len(names), "volume ", "volumes ")+quoted(names)+plural(len(names), " uses ", " use ")+
			plural(len(types), "restricted volume type ", "restricted volume types ")+quoted(types.sorted()))
	}
}

func (p *subject) nonRoot() {
	p.report("runAsNonRoot != true", cmp.Or(
		must(p.setters(func(context object) bool { return context["runAsNonRoot"] == false }), "must not set securityContext.runAsNonRoot=false"),
		must(p.unset("runAsNonRoot"), "must set securityContext.runAsNonRoot=true")))
}

func (p *subject) rootUser() {
	p.report("runAsUser=0", must(p.setters(func(context object) bool { return context["runAsUser"] == int64(0) }), "must not set runAsUser=0"))
}

func (p *subject) confinedSeccomp() {
	p.report("seccompProfile", cmp.Or(p.wrongSeccomp(),
		must(p.unset("seccompProfile"), `must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost"`)))
}
