package podspec

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func (p *pod) containers() {
	names, hostPorts := rule.Seen{}, rule.Seen{}
	p.spec.At("containers").Need()
	for c := range p.spec.At("containers").Items() {
		p.container(c, names)
		uniqueHostPorts(c, hostPorts)
		p.probes(c)
		restartRules(c, false)
	}
	for c := range p.spec.At("initContainers").Items() {
		p.container(c, names)
		uniqueHostPorts(c, rule.Seen{}) // init containers run one at a time
		p.initContainer(c)
	}
	targets := rule.SeenOf(slices.Concat(p.spec.At("containers").Strings("name"), p.spec.At("initContainers").Strings("name")))
	for c := range p.spec.At("ephemeralContainers").Items() {
		p.container(c, names)
		ephemeralContainer(c, targets)
	}
}

func (p *pod) container(c rule.Value, names rule.Seen) {
	c.At("name").Must(rule.Label)
	c.At("name").Unique(names)
	c.At("image").Need()
	c.At("imagePullPolicy").OneOf("Always", "IfNotPresent", "Never")
	c.At("terminationMessagePolicy").OneOf("File", "FallbackToLogsOnError")
	ports(c.At("ports"))
	p.environment(c)
	p.mounts(c)
	p.devices(c)
	p.resources(c.At("resources"), rule.Value.ContainerResourceName)
	p.resizePolicy(c.At("resizePolicy"))
	p.containerSecurity(c.At("securityContext"))
}

func (p *pod) initContainer(c rule.Value) {
	sidecar := c.At("restartPolicy").Is("Always")
	if sidecar && c.Until(35) {
		c.At("restartPolicyRules").Absent("restartPolicyRules are not allowed for init containers with restart policy Always")
	} else {
		restartRules(c, true)
	}
	if sidecar {
		p.probes(c)
		return
	}
	for policy := range c.At("resizePolicy").Items() {
		if restart := policy.At("restartPolicy"); restart.Is("RestartContainer") && c.Since(35) && !p.restartsInit {
			restart.Invalid("must not be set to 'RestartContainer' for non-sidecar initContainers")
		}
	}
	for _, key := range []string{"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"} {
		c.At(key).Absent("may not be set for init containers without restartPolicy=Always")
	}
}

// restartRules checks a container's own restart policy, and the exceptions to it.
func restartRules(c rule.Value, init bool) {
	policy, rules := c.At("restartPolicy"), c.At("restartPolicyRules")
	policy.OneOf("Always", "Never", "OnFailure")
	if !rules.Given() || !policy.Exists("must specify restartPolicy when restart rules are used") && init {
		return
	}
	rules.MaxItems(20)
	for r := range rules.Items() {
		if action := r.At("action").Text(); r.Since(36) {
			action.OneOf("Restart", "RestartAllContainers")
		} else {
			action.OneOf("Restart")
		}
		if codes := r.At("exitCodes"); codes.Exists("must be specified") {
			codes.At("operator").Text().OneOf("In", "NotIn")
			codes.At("values").MaxItems(255)
		}
	}
}

func ephemeralContainer(c rule.Value, targets rule.Seen) {
	const unsupported = "cannot be set for an Ephemeral Container"
	if target := c.At("targetContainerName"); target.Given() && !targets[target.Str()] {
		target.NotFound()
	}
	for _, key := range []string{"ports", "resources", "resizePolicy", "restartPolicy", "restartPolicyRules", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe"} {
		if v := c.At(key); v.Given() || v.Set() && key != "resources" {
			v.Forbidden(unsupported)
		}
	}
	for mount := range c.At("volumeMounts").Items() {
		mount.At("subPath").Absent(unsupported)
		mount.At("subPathExpr").Absent(unsupported)
	}
}

func ports(list rule.Value) {
	names := rule.Seen{}
	for port := range list.Items() {
		if name := port.At("name"); name.Given() && name.Match(rule.PortName) {
			name.Unique(names)
		}
		if port.At("containerPort").Need() {
			port.At("containerPort").Port()
		}
		port.At("hostPort").Between(1, 65535)
		port.At("protocol").Protocol()
	}
}

func uniqueHostPorts(c rule.Value, seen rule.Seen) {
	for port := range c.At("ports").Items() {
		if host := port.At("hostPort"); host.Given() {
			host.With(fmt.Sprintf("%s/%s/%d", port.At("protocol"), port.At("hostIP"), host.Int())).Unique(seen)
		}
	}
}

func (p *pod) resizePolicy(policies rule.Value) {
	names := rule.Seen{}
	for policy := range policies.Items() {
		name, restart := policy.At("resourceName"), policies.With(policy.At("restartPolicy").V)
		if names.Again(name.Str()) {
			policy.With(name.V).Duplicate()
		}
		policies.With(name.V).NeedOneOf("cpu", "memory")
		restart.NeedOneOf("NotRequired", "RestartContainer")
		if p.spec.At("restartPolicy").Is("Never") && !restart.Is("NotRequired") {
			restart.Invalid("must be 'NotRequired' when `restartPolicy` is 'Never'")
		}
	}
}

// probes checks the probes and hooks of a container that keeps running.
func (p *pod) probes(c rule.Value) {
	for _, key := range c.Present("livenessProbe", "readinessProbe", "startupProbe") {
		probe := c.At(key)
		p.handler(probe)
		probe.NonNegative("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
		grace := probe.At("terminationGracePeriodSeconds")
		grace.AtLeast(1, "must be greater than 0")
		if threshold := probe.At("successThreshold"); key != "readinessProbe" && threshold.Int() != 1 {
			threshold.Invalid("must be 1")
		}
		if key == "readinessProbe" && grace.Set() {
			grace.Invalid("must not be set for readinessProbes")
		}
	}
	for _, key := range c.At("lifecycle").Present("postStart", "preStop") {
		p.handler(c.At("lifecycle", key))
	}
}

func (p *pod) handler(h rule.Value) {
	switch key := h.OnlyOne("handler type", "exec", "httpGet", "tcpSocket", "grpc", "sleep"); key {
	case "":
		h.Required("must specify a handler type")
	case "exec":
		h.At(key, "command").Need()
	case "httpGet":
		h.At(key, "port").PortOrName()
		h.At(key, "scheme").OneOf("HTTP", "HTTPS")
		headers := h.At(key, "httpHeaders")
		for _, name := range headers.Strings("name") {
			headers.With(name).Match(validation.IsHTTPHeaderName)
		}
	case "tcpSocket", "grpc":
		h.At(key, "port").PortOrName()
	case "sleep":
		if seconds, grace := h.At(key, "seconds").Int(), p.spec.At("terminationGracePeriodSeconds").Int(); seconds < 0 || seconds > grace {
			h.At(key).With(seconds).Invalidf("must be non-negative and less than terminationGracePeriodSeconds (%d)", grace)
		}
	}
}

func (p *pod) mounts(c rule.Value) {
	mounts, paths := c.At("volumeMounts"), rule.Seen{}
	deviceNames, devicePaths := rule.SeenOf(c.At("volumeDevices").Strings("name")), rule.SeenOf(c.At("volumeDevices").Strings("devicePath"))
	for mount := range mounts.Items() {
		name, path := mount.At("name").Text(), mount.At("mountPath").Text()
		name.Need()
		if !p.volumes[name.Str()].Set() {
			name.NotFound()
		}
		path.Need()
		if paths.Again(path.Str()) {
			path.Invalid("must be unique")
		}
		if deviceNames[name.Str()] {
			name.Invalid("must not already exist in volumeDevices")
		}
		if devicePaths[path.Str()] {
			path.Invalid("must not already exist as a path in volumeDevices")
		}
		if mount.Has("subPath") && mount.Has("subPathExpr") {
			mount.At("subPathExpr").Invalid("subPathExpr and subPath are mutually exclusive")
		}
		mountOptions(mounts.With(mount.V), c.At("securityContext", "privileged").True())
	}
}

// mountOptions checks the fields of a mount that the reference reports without the mount's index.
func mountOptions(mount rule.Value, privileged bool) {
	mount.At("subPath").RelativePath()
	mount.At("subPathExpr").RelativePath()
	propagation, recursive := mount.At("mountPropagation"), mount.At("recursiveReadOnly")
	propagation.OneOf("Bidirectional", "HostToContainer", "None")
	if propagation.Is("Bidirectional") && !privileged {
		propagation.Forbidden("Bidirectional mount propagation is available only to privileged containers")
	}
	recursive.OneOf("Disabled", "Enabled", "IfPossible")
	if !recursive.Is("Enabled", "IfPossible") {
		return
	}
	if !mount.At("readOnly").True() {
		recursive.Forbidden("may only be specified when readOnly is true")
	}
	if propagation.Set() && !propagation.Is("None") {
		recursive.Forbidden("may only be specified when mountPropagation is None or not specified")
	}
}

func (p *pod) devices(c rule.Value) {
	if !c.Has("volumeDevices") {
		return
	}
	names, paths := rule.Seen{}, rule.Seen{}
	mountNames, mountPaths := rule.SeenOf(c.At("volumeMounts").Strings("name")), rule.SeenOf(c.At("volumeMounts").Strings("mountPath"))
	for device := range c.At("volumeDevices").Items() {
		name, path := device.At("name").Text(), device.At("devicePath").Text()
		device.NeedAll("name", "devicePath")
		if volume := p.volumes[name.Str()]; !volume.Set() {
			name.NotFound()
		} else if !volume.Has("persistentVolumeClaim") && !volume.Has("ephemeral") {
			name.Invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode")
		}
		if names.Again(name.Str()) && name.Given() {
			name.Invalid("must be unique")
		}
		if path.HasBacksteps() {
			path.Invalid("can not contain backsteps ('..')")
		} else if paths.Again(path.Str()) {
			path.Invalid("must be unique")
		}
		if mountNames[name.Str()] {
			name.Invalid("must not already exist in volumeMounts")
		}
		if mountPaths[path.Str()] {
			path.Invalid("must not already exist as a path in volumeMounts")
		}
	}
}
