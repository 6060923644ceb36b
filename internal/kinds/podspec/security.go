package podspec

import (
	"math"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// The annotations that came before the fields for AppArmor and seccomp.
const (
	appArmorPrefix = "container.apparmor.security.beta.kubernetes.io/"
	seccompPrefix  = "container.seccomp.security.alpha.kubernetes.io/"
	seccompPodKey  = "seccomp.security.alpha.kubernetes.io/pod"
)

func (p *pod) podSecurity() {
	spec := p.spec
	context := spec.At("securityContext")
	commonSecurity(context)
	context.At("fsGroup").Between(0, math.MaxInt32)
	for group := range context.At("supplementalGroups").Items() {
		group.Between(0, math.MaxInt32)
	}
	context.At("fsGroupChangePolicy").OneOf("Always", "OnRootMismatch")
	context.At("supplementalGroupsPolicy").OneOf("Merge", "Strict")
	context.At("seLinuxChangePolicy").OneOf("Recursive")
	sysctls(spec)
	p.hostProcess()
}

func (p *pod) containerSecurity(context rule.Value) {
	if !context.Given() {
		return
	}
	commonSecurity(context)
	privileged, procMount := context.At("privileged"), context.At("procMount")
	if privileged.True() && p.NoPrivileged {
		privileged.Forbidden("disallowed by cluster policy")
	}
	procMount.OneOf("Default", "Unmasked")
	if procMount.Is("Unmasked") && !p.spec.At("hostUsers").False() {
		procMount.Invalid("`hostUsers` must be false to use `Unmasked`")
	}
	if !context.At("allowPrivilegeEscalation").False() {
		return
	}
	shown := context.With(rule.Show(context.V, shapes("security"), shapes))
	if privileged.True() {
		shown.Invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true")
	}
	if slices.Contains(context.At("capabilities", "add").Strings(), "CAP_SYS_ADMIN") {
		shown.Invalid("cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN")
	}
}

// commonSecurity checks what the security contexts of pods and containers share.
func commonSecurity(context rule.Value) {
	context.At("runAsUser").Between(0, math.MaxInt32)
	context.At("runAsGroup").Between(0, math.MaxInt32)
	if profile := context.At("seccompProfile"); profile.Set() {
		seccomp(profile)
	}
	if profile := context.At("appArmorProfile"); profile.Set() {
		appArmor(profile)
	}
	windows := context.At("windowsOptions")
	windows.At("gmsaCredentialSpecName").Optional(rule.Subdomain)
	for _, key := range windows.Present("gmsaCredentialSpec", "runAsUserName") {
		if v := windows.At(key); !v.Given() {
			v.Invalid(key + " cannot be an empty string")
		}
	}
}

func seccomp(profile rule.Value) {
	profileType, path := profile.At("type"), profile.At("localhostProfile")
	if profileType.NeedFor("type is required when seccompProfile is set") {
		profileType.OneOf("Localhost", "RuntimeDefault", "Unconfined")
	}
	if !profileType.Is("Localhost") {
		if path.Set() {
			path.With(profile.As(`Type="" LocalhostProfile`).V).Invalid("can only be set when seccomp type is Localhost")
		}
	} else if path.Exists("must be set when seccomp type is Localhost") {
		path.RelativePath()
	}
}

func appArmor(profile rule.Value) {
	switch profileType, name := profile.At("type"), profile.At("localhostProfile"); profileType.Str() {
	case "Localhost":
		if name.NeedFor("must be set when AppArmor type is Localhost") && strings.TrimSpace(name.Str()) != name.Str() {
			name.Invalid("must not be padded with whitespace")
		}
		name.MaxBytes(4095)
	case "RuntimeDefault", "Unconfined":
		if name.Set() {
			name.Invalid("can only be set when AppArmor type is Localhost")
		}
	case "":
		profileType.Required("type is required when appArmorProfile is set")
	default:
		profileType.Unsupported("Localhost", "RuntimeDefault", "Unconfined")
	}
}

func sysctls(spec rule.Value) {
	names := rule.Seen{}
	for sysctl := range spec.At("securityContext", "sysctls").Items() {
		name := sysctl.At("name")
		if name.Must(sysctlName) {
			name.Unique(names)
		}
		dotted := strings.ReplaceAll(name.Str(), "/", ".")
		under := func(prefix string) bool { return strings.HasPrefix(dotted, prefix) }
		if spec.At("hostNetwork").True() && under("net.") {
			name.Invalid("may not be specified when 'hostNetwork' is true")
		}
		if spec.At("hostIPC").True() && slices.ContainsFunc([]string{"kernel.sem", "kernel.shm", "kernel.msg", "fs.mqueue."}, under) {
			name.Invalid("may not be specified when 'hostIPC' is true")
		}
	}
}

func sysctlName(name string) []string {
	valid := len(name) <= 253
	for part := range strings.SplitSeq(strings.ReplaceAll(name, "/", "."), ".") {
		valid = valid && part != "" && strings.Trim(part, "-_") == part && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
	}
	if valid {
		return nil
	}
	return []string{`must have at most 253 characters and match regex ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$`}
}

// hostProcess checks that either all of a pod's containers are Windows host processes, or none.
func (p *pod) hostProcess() {
	spec := p.spec
	setting := func(holder rule.Value) rule.Value {
		return holder.At("securityContext", "windowsOptions", "hostProcess")
	}
	ofPod := setting(rule.Of(spec.Map()))
	var some, others bool
	for c := range Containers(spec) {
		if !c.Has("securityContext") && !ofPod.Set() {
			others = true
			continue
		}
		own := setting(c)
		if own.Set() && ofPod.Set() && !own.Equal(ofPod) {
			own.Invalidf("pod hostProcess value must be identical if both are specified, was %s", ofPod)
		}
		is := own.True() || !own.Set() && ofPod.True()
		some, others = some || is, others || !is
	}
	if some && p.NoPrivileged {
		spec.Forbidden("hostProcess containers are disallowed by cluster policy")
	}
	if some && others {
		spec.Text().Invalid("If pod contains any hostProcess containers then all containers must be HostProcess containers")
	}
	if some && !spec.At("hostNetwork").True() {
		spec.At("hostNetwork").With(false).Invalid("hostNetwork must be true if pod contains any hostProcess containers")
	}
}

func operatingSystem(spec rule.Value) {
	os := spec.At("os")
	switch {
	case !os.Set() || !os.At("name").Need():
	case os.At("name").Is("linux"):
		const detail = "windows options cannot be set for a linux pod"
		spec.At("securityContext", "windowsOptions").Absent(detail)
		for c := range Containers(spec) {
			c.At("securityContext", "windowsOptions").Absent(detail)
		}
	case os.At("name").Is("windows"):
		notOnWindows(spec, "hostUsers", "hostPID", "hostIPC", "shareProcessNamespace")
		notOnWindows(spec.At("securityContext"), "appArmorProfile", "seLinuxOptions", "seccompProfile", "fsGroup", "fsGroupChangePolicy",
			"sysctls", "runAsUser", "runAsGroup", "supplementalGroups", "supplementalGroupsPolicy", "seLinuxChangePolicy")
		for c := range Containers(spec) {
			notOnWindows(c.At("securityContext"), "appArmorProfile", "seLinuxOptions", "seccompProfile", "capabilities",
				"readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount", "runAsUser", "runAsGroup")
		}
	default:
		os.With(os.At("name").V).Unsupported("linux", "windows")
	}
}

func notOnWindows(holder rule.Value, keys ...string) {
	for _, key := range keys {
		holder.At(key).Absent("cannot be set for a windows pod")
	}
}
