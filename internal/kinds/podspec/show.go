package podspec

import (
	"encoding/json"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Show writes a spec as the reference's errors show it.
func Show(spec rule.Value) json.RawMessage { return rule.Show(internal(spec), shapes("spec"), shapes) }

// ShowContainer writes a container as the reference's errors show it.
func ShowContainer(c rule.Value) json.RawMessage { return rule.Show(c.V, shapes("container"), shapes) }

// ShowTemplate writes a template as the reference's errors show it.
func ShowTemplate(template rule.Value) json.RawMessage {
	shown, shape := template.At("metadata").Without(), rule.Shape("")
	for _, key := range template.At("metadata").Present("name", "namespace", "labels", "annotations") {
		shape += rule.Shape(key + "* ")
	}
	shown["spec"] = internal(template.At("spec"))
	return rule.Show(shown, shape+"Spec:spec", shapes)
}

// internal moves the fields that the reference keeps in the security context there.
func internal(spec rule.Value) map[string]any {
	shown, context := spec.Without(), spec.At("securityContext").Without()
	for _, key := range spec.Present("hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "hostUsers") {
		context[key] = shown[key]
	}
	shown["securityContext"] = context
	return shown
}

func shapes(name string) rule.Shape {
	switch name {
	case "spec":
		return `Volumes InitContainers:container Containers:container EphemeralContainers RestartPolicy TerminationGracePeriodSeconds
			ActiveDeadlineSeconds DNSPolicy NodeSelector* ServiceAccountName="" AutomountServiceAccountToken NodeName="" SecurityContext:podSecurity
			ImagePullSecrets Hostname="" Subdomain="" SetHostnameAsFQDN Affinity SchedulerName Tolerations:toleration HostAliases PriorityClassName=""
			Priority PreemptionPolicy DNSConfig ReadinessGates RuntimeClassName Overhead* EnableServiceLinks TopologySpreadConstraints OS
			SchedulingGates ResourceClaims Resources:resources HostnameOverride`
	case "container":
		return `Name Image="" Command Args WorkingDir="" Ports:port EnvFrom Env:env Resources:resources ResizePolicy RestartPolicy RestartPolicyRules
			VolumeMounts VolumeDevices LivenessProbe ReadinessProbe StartupProbe Lifecycle TerminationMessagePath TerminationMessagePolicy
			ImagePullPolicy SecurityContext:security Stdin=false StdinOnce=false TTY=false`
	case "podSecurity":
		return `HostNetwork=false HostPID=false HostIPC=false ShareProcessNamespace HostUsers SELinuxOptions WindowsOptions RunAsUser RunAsGroup
			RunAsNonRoot SupplementalGroups SupplementalGroupsPolicy FSGroup FSGroupChangePolicy Sysctls SeccompProfile AppArmorProfile SELinuxChangePolicy`
	case "security":
		return `Capabilities:capabilities Privileged SELinuxOptions WindowsOptions RunAsUser RunAsGroup RunAsNonRoot ReadOnlyRootFilesystem
			AllowPrivilegeEscalation ProcMount SeccompProfile AppArmorProfile`
	case "capabilities":
		return `Add Drop`
	case "resources":
		return `Limits* Requests* Claims`
	case "env":
		return `Name Value="" ValueFrom`
	case "port":
		return `Name="" HostPort=0 ContainerPort Protocol HostIP=""`
	case "toleration":
		return `Key="" Operator="" Value="" Effect="" TolerationSeconds`
	}
	return ""
}
