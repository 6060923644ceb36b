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
	if policy := context.At("seLinuxChangePolicy"); p.mountOption || spec.Since(37) {
		policy.OneOf("MountOption", "Recursive")
	} else {
		policy.OneOf("Recursive")
	}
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
	shown := Shown(context, "SecurityContext")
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
	if options := context.At("windowsOptions"); options.Set() {
		windowsOptions(options)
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
		if spec.At("hostIPC").True() && (under("fs.mqueue.") || name.With(dotted).Is("kernel.sem", "kernel.shm", "kernel.shmall", "kernel.shmmax",
			"kernel.shmmni", "kernel.shm_rmid_forced", "kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni")) {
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
