package rbac

import (
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/storage"
)

const (
	autoUpdate  = "rbac.authorization.kubernetes.io/autoupdate"
	aggregateTo = group + "/aggregate-to-"
)

// A preset is a default role or binding in canonical JSON, around the places of its creationTimestamp and
// its UID. It is put together as text because a server must not spend its start on building and encoding maps.
type preset struct {
	key                storage.Key
	head, middle, tail []byte
}

// newPreset takes the object's fields after metadata, and the name of a role that aggregates it, if any.
func newPreset(kind, namespace, name, aggregatedInto, fields string) preset {
	middle := `","labels":{"kubernetes.io/bootstrapping":"rbac-defaults"`
	if aggregatedInto != "" {
		middle += `,"` + aggregateTo + aggregatedInto + `":"true"`
	}
	middle += `},"name":"` + name + `",`
	if namespace != "" {
		middle += `"namespace":"` + namespace + `",`
	}
	return preset{
		key:    storage.Key{Resource: strings.ToLower(kind) + "s." + group, Namespace: namespace, Name: name},
		head:   []byte(`{"apiVersion":"` + apiVersion + `","kind":"` + kind + `","metadata":{"annotations":{"` + autoUpdate + `":"true"},"creationTimestamp":"`),
		middle: []byte(middle + `"uid":"`),
		tail:   []byte(`"},` + fields + `}`),
	}
}

func rulesField(rules []string) string { return `"rules":[` + strings.Join(rules, ",") + `]` }

func clusterRole(name string, rules ...string) preset {
	return newPreset("ClusterRole", "", name, "", rulesField(rules))
}

// partOf returns the role that holds the default rules of an aggregated role.
func partOf(name string, rules []string) preset {
	return newPreset("ClusterRole", "", "system:aggregate-to-"+name, name, rulesField(rules))
}

// aggregated returns a role with the rules that aggregation would give it.
func aggregated(name, into string, rules []string) preset {
	selector := `"aggregationRule":{"clusterRoleSelectors":[{"matchLabels":{"` + aggregateTo + name + `":"true"}}]},`
	return newPreset("ClusterRole", "", name, into, selector+rulesField(rules))
}

func systemRole(name string, rules ...string) preset {
	return newPreset("Role", "kube-system", name, "", rulesField(rules))
}

func clusterBinding(role string, subjects ...string) preset {
	return newPreset("ClusterRoleBinding", "", role, "", bindingFields("ClusterRole", role, subjects))
}

func systemBinding(name, role string, subjects ...string) preset {
	return newPreset("RoleBinding", "kube-system", name, "", bindingFields("Role", role, subjects))
}

func bindingFields(kind, role string, subjects []string) string {
	return `"roleRef":` + subject(kind, role) + `,"subjects":[` + strings.Join(subjects, ",") + `]`
}

func subject(kind, name string) string {
	return `{"apiGroup":"` + group + `","kind":"` + kind + `","name":` + strconv.Quote(name) + `}`
}

// list encodes words, which are separated by single spaces. The core group is an empty word.
func list(words string) string { return `["` + strings.ReplaceAll(words, " ", `","`) + `"]` }

func rule(verbs, groups, resources string) string {
	return `{"apiGroups":` + list(groups) + `,"resources":` + list(resources) + `,"verbs":` + list(verbs) + `}`
}

func namedRule(verbs, groups, resources, names string) string {
	return `{"apiGroups":` + list(groups) + `,"resourceNames":` + list(names) + `,"resources":` + list(resources) + `,"verbs":` + list(verbs) + `}`
}

func pathRule(verbs, paths string) string {
	return `{"nonResourceURLs":` + list(paths) + `,"verbs":` + list(verbs) + `}`
}
