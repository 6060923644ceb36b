package podspec

import (
	"strings"
	"unicode/utf8"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func windowsOptions(options rule.Value) {
	options.At("gmsaCredentialSpecName").Optional(rule.Subdomain)
	switch spec := options.At("gmsaCredentialSpec"); {
	case spec.V == "":
		spec.Invalid("gmsaCredentialSpec cannot be an empty string")
	case len(spec.Str()) > 64<<10:
		spec.Invalid("gmsaCredentialSpec size must be under 64 KiB")
	}
	options.At("runAsUserName").Optional(windowsUser)
}

// windowsUser is the format of a user's name, with or without a domain and a backslash before it.
func windowsUser(name string) (problems []string) {
	switch {
	case name == "":
		return []string{"runAsUserName cannot be an empty string"}
	case strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f }):
		return []string{"runAsUserName cannot contain control characters"}
	case strings.Count(name, `\`) > 1:
		return []string{"runAsUserName cannot contain more than one backslash"}
	}
	refuse := func(wrong bool, problem string) {
		if wrong {
			problems = append(problems, "runAsUserName's "+problem)
		}
	}
	if domain, user, qualified := strings.Cut(name, `\`); qualified {
		netBIOS := domain != "" && domain[0] != '.' && utf8.RuneCountInString(domain) <= 15 && !strings.ContainsAny(domain, `/:*?"<>|`)
		refuse(len(domain) >= 256, "Domain length must be under 256 characters")
		refuse(!netBIOS && !isHostName(domain, 63), "Domain doesn't match the NetBios nor the DNS format")
		name = user
	}
	const reserved = `"/\:;|=,+*?<>@[]`
	refuse(name == "", "User cannot be empty")
	refuse(len(name) > 104, "User length must not be longer than 104 characters")
	refuse(only(name, ". "), "User cannot contain only periods or spaces")
	refuse(strings.ContainsAny(name, reserved), "User cannot contain the following characters: "+reserved)
	return problems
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
