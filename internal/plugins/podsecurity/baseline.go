package podsecurity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func unconfined(profile string, types set) func(context object) bool {
	return func(context object) bool {
		name := jsonx.String(context, profile, "type")
		return types.note(name, context[profile] != nil && name != "RuntimeDefault" && name != "Localhost")
	}
}

func (p *subject) appArmor() {
	types, annotations := set{}, set{}
	who := p.setters(unconfined("appArmorProfile", types))
	for key := range p.annotations {
		value := jsonx.String(p.annotations, key)
		annotations.note(fmt.Sprintf("%s=%q", key, value), strings.HasPrefix(key, "container.apparmor.security.beta.kubernetes.io/") &&
			value != "" && value != "runtime/default" && !strings.HasPrefix(value, "localhost/"))
	}
	if len(annotations) > 0 {
		who = strings.TrimPrefix(who+" and "+plural(len(annotations), "annotation", "annotations"), " and ")
	}
	values := append(types.sorted(), annotations.sorted()...)
	p.report(plural(len(values), "forbidden AppArmor profile", "forbidden AppArmor profiles"), must(who, "must not set AppArmor profile type to "+quoted(values)))
}

func (p *subject) capabilitiesBeyond(allowed ...string) string {
	added := set{}
	names := p.where(func(c object) bool {
		return anyOf(jsonx.Strings(c, "securityContext", "capabilities", "add"), func(name string) bool { return added.note(name, !slices.Contains(allowed, name)) })
	})
	return must(containers(names), "must not include "+quoted(added.sorted())+" in securityContext.capabilities.add")
}

func (p *subject) addedCapabilities() {
	p.report("non-default capabilities", p.capabilitiesBeyond("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID",
		"KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"))
}

func (p *subject) hostNamespaces() {
	var shared []string
	for _, name := range []string{"hostNetwork", "hostPID", "hostIPC"} {
		if jsonx.Bool(p.spec, name) {
			shared = append(shared, name+"=true")
		}
	}
	p.report("host namespaces", strings.Join(shared, ", "))
}

func (p *subject) hostPaths() {
	var names []string
	for _, volume := range jsonx.Maps(p.spec, "volumes") {
		if volume["hostPath"] != nil {
			names = append(names, jsonx.String(volume, "name"))
		}
	}
	if names != nil {
		p.report("hostPath volumes", plural(len(names), "volume ", "volumes ")+quoted(names))
	}
}

func (p *subject) hostPorts() {
	ports := set{}
	names := p.where(func(c object) bool {
		return anyOf(jsonx.Maps(c, "ports"), func(port object) bool {
			number, _ := jsonx.Int(port, "hostPort")
			return ports.note(strconv.FormatInt(number, 10), number != 0)
		})
	})
	p.report("hostPort", must(containers(names), plural(len(names), "uses ", "use ")+plural(len(ports), "hostPort ", "hostPorts ")+strings.Join(ports.sorted(), ", ")))
}

func (p *subject) hostProbes() {
	hosts := set{}
	names := p.where(func(c object) bool {
		handlers := []object{
			jsonx.Map(c, "livenessProbe"), jsonx.Map(c, "readinessProbe"), jsonx.Map(c, "startupProbe"),
			jsonx.Map(c, "lifecycle", "postStart"), jsonx.Map(c, "lifecycle", "preStop"),
		}
		return anyOf(handlers, func(handler object) bool {
			host := jsonx.String(handler, "httpGet", "host") + jsonx.String(handler, "tcpSocket", "host")
			return hosts.note(host, host != "")
		})
	})
	slices.Sort(names)
	p.report("probe or lifecycle host", must(containers(names),
		plural(len(names), "uses ", "use ")+plural(len(hosts), "probe or lifecycle host ", "probe or lifecycle hosts ")+quoted(hosts.sorted())))
}

func (p *subject) privileged() {
	p.report("privileged", must(p.setters(func(context object) bool { return context["privileged"] == true }), "must not set securityContext.privileged=true"))
}

func (p *subject) procMount() {
	mounts := set{}
	who := p.setters(func(context object) bool {
		mount := jsonx.String(context, "procMount")
		return mounts.note(mount, mount != "" && mount != "Default")
	})
	p.report("procMount", must(who, "must not set securityContext.procMount to "+quoted(mounts.sorted())))
}

func (p *subject) seLinux() {
	allowed := []string{"", "container_t", "container_init_t", "container_kvm_t"}
	if p.version >= 31 {
		allowed = append(allowed, "container_engine_t")
	}
	types, fields := set{}, set{}
	who := p.setters(func(context object) bool {
		options := jsonx.Map(context, "seLinuxOptions")
		name := jsonx.String(options, "type")
		named := anyOf([]string{"user", "role"}, func(field string) bool { return fields.note(field, options[field] != nil) })
		return types.note(name, !slices.Contains(allowed, name)) || named
	})
	var wrong []string
	if len(types) > 0 {
		wrong = append(wrong, plural(len(types), "type ", "types ")+quoted(types.sorted()))
	}
	for _, field := range []string{"user", "role"} {
		if fields[field] {
			wrong = append(wrong, field+" may not be set")
		}
	}
	p.report("seLinuxOptions", must(who, "set forbidden securityContext.seLinuxOptions: "+strings.Join(wrong, "; ")))
}

// annotatedSeccomp is the check of the versions in which annotations chose the profile.
func (p *subject) annotatedSeccomp() {
	wrong := set{}
	check := func(key string) bool {
		value, given := p.annotations[key].(string)
		return wrong.note(fmt.Sprintf("%s=%q", key, value),
			given && value != "runtime/default" && value != "docker/default" && !strings.HasPrefix(value, "localhost/"))
	}
	check("seccomp.security.alpha.kubernetes.io/pod")
	p.where(func(c object) bool {
		return check("container.seccomp.security.alpha.kubernetes.io/" + jsonx.String(c, "name"))
	})
	if len(wrong) > 0 {
		p.report("seccompProfile", "forbidden "+plural(len(wrong), "annotation ", "annotations ")+strings.Join(wrong.sorted(), ", "))
	}
}

func (p *subject) wrongSeccomp() string {
	types := set{}
	who := p.setters(unconfined("seccompProfile", types))
	return must(who, "must not set securityContext.seccompProfile.type to "+quoted(types.sorted()))
}

func (p *subject) unconfinedSeccomp() { p.report("seccompProfile", p.wrongSeccomp()) }

func (p *subject) sysctls() {
	safeSince := map[string]int{
		"kernel.shm_rmid_forced": 0, "net.ipv4.ip_local_port_range": 0, "net.ipv4.tcp_syncookies": 0, "net.ipv4.ping_group_range": 0,
		"net.ipv4.ip_unprivileged_port_start": 0, "net.ipv4.ip_local_reserved_ports": 27, "net.ipv4.tcp_keepalive_time": 29,
		"net.ipv4.tcp_fin_timeout": 29, "net.ipv4.tcp_keepalive_intvl": 29, "net.ipv4.tcp_keepalive_probes": 29,
		"net.ipv4.tcp_rmem": 32, "net.ipv4.tcp_wmem": 32, "net.ipv4.tcp_slow_start_after_idle": 37, "net.ipv4.tcp_notsent_lowat": 37,
	}
	var names []string
	for _, sysctl := range jsonx.Maps(p.spec, "securityContext", "sysctls") {
		name := jsonx.String(sysctl, "name")
		if since, safe := safeSince[name]; !safe || p.version < since {
			names = append(names, name)
		}
	}
	p.report("forbidden sysctls", strings.Join(names, ", "))
}

func (p *subject) hostProcess() {
	who := p.setters(func(context object) bool { return jsonx.Bool(context, "windowsOptions", "hostProcess") })
	p.report("hostProcess", must(who, "must not set securityContext.windowsOptions.hostProcess=true"))
}
