package apiservertest_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestRBACReport(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd", "testdata/config/rbac", "testdata/config/samples"))
	config := env.RESTConfigForServiceAccount("system", "controller-manager")
	check(t, coreclient.NewForConfigOrDie(config).RESTClient().Get().AbsPath("/apis").Do(t.Context()).Error())
	_, err := boats(config, "v1").Get(t.Context(), "sample", metav1.GetOptions{})
	check(t, err)
	w, err := configMaps(config, "").Watch(t.Context(), informerOptions())
	check(t, err)
	w.Stop()
	names(t, configMaps(config, "system"))
	check(t, create(t, configMaps(config, "system"), "a"))
	equal(t, "forbidden", apierrors.IsForbidden(configMaps(config, "system").Delete(t.Context(), "a", metav1.DeleteOptions{})), true)

	report := env.RBACReport(apiservertest.ServiceAccount("system", "controller-manager"))
	equal(t, "the roles", report.Roles, `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: system:serviceaccount:system:controller-manager
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: system:serviceaccount:system:controller-manager
  namespace: default
rules:
- apiGroups:
  - example.com
  resources:
  - boats
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: system:serviceaccount:system:controller-manager
  namespace: system
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - delete
`)
	equal(t, "unused", fmt.Sprintf("%q", report.Unused), fmt.Sprintf("%q", []string{
		"ClusterRole/manager-role: update boats.example.com",
		"ClusterRole/manager-role: get, update boats.example.com/status",
		"ClusterRole/manager-role: get /metrics",
		"Role/leader-election-role in default: list leases.coordination.k8s.io",
		"Role/settings-role in system: delete configmaps named settings",
	}))
	apiservertest.Start(t, apiservertest.Manifests(folder(t, "roles.yaml", report.Roles)))
}

func TestRBACReportOfAnIdleAccountHasItsGroupsRoles(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/rbac", folder(t, "binding.yaml", `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: crew, namespace: system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: settings-role}
subjects: [{kind: Group, name: "system:serviceaccounts:crew"}]`)))
	env.RESTConfigForServiceAccount("crew", "idle")
	report := env.RBACReport(apiservertest.ServiceAccount("crew", "idle"))
	equal(t, "the roles", report.Roles, "")
	equal(t, "unused rules", len(report.Unused), 2)
}

// withRules returns a server on which alice has some rules, and her client.
func withRules(t *testing.T, rules string, options ...apiservertest.Option) (*apiservertest.Env, *rest.Config) {
	env := apiservertest.Start(t, append(options, apiservertest.Manifests("testdata/config/crd", folder(t, "rbac.yaml", `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: alice}
rules: `+rules+`
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: alice}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: alice}
subjects: [{kind: User, name: alice}]`)))...)
	return env, env.RESTConfigForUser("alice")
}

func TestRBACReportCountsWhatOwnerReferencesNeed(t *testing.T) {
	for _, plugins := range [][]string{nil, {"OwnerReferencesPermissionEnforcement"}} {
		env, alice := withRules(t, `
- {apiGroups: [""], resources: [configmaps], verbs: [create, update, delete]}
- {apiGroups: [example.com], resources: [boats/finalizers], verbs: [update]}`,
			apiservertest.WithoutControllers(), apiservertest.Configure(func(c *apiserver.Config) { c.EnablePlugins = plugins }))
		c := configMaps(alice, "default")
		check(t, create(t, c, "a"))
		owner := metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Boat", Name: "ark", UID: "1", BlockOwnerDeletion: new(true)}
		_, err := c.Update(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a", OwnerReferences: []metav1.OwnerReference{owner}}}, metav1.UpdateOptions{})
		check(t, err)
		report := env.RBACReport("alice")
		equal(t, fmt.Sprint("unused with ", plugins), fmt.Sprint(report.Unused), "[]")
		contains(t, report.Roles, "boats/finalizers", "- delete")
		equal(t, "a wildcard in\n"+report.Roles, strings.Contains(report.Roles, "*"), false)
	}
}

func TestRBACReportCountsRightsThatArePassedOn(t *testing.T) {
	for verbs, unused := range map[string]string{"create": "[]", "create, escalate": "[ClusterRole/alice: get pods]"} {
		env, alice := withRules(t, `
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [`+verbs+`]}
- {apiGroups: [""], resources: [pods], verbs: [get]}`)
		check(t, coreclient.NewForConfigOrDie(alice).RESTClient().Post().AbsPath("/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles").
			Body([]byte(`{"metadata": {"name": "a"}, "rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]}`)).Do(t.Context()).Error())
		equal(t, "unused with "+verbs, fmt.Sprint(env.RBACReport("alice").Unused), unused)
	}

	env, alice := withRules(t, `[{apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}]`,
		apiservertest.Manifests("testdata/config/rbac"))
	err := coreclient.NewForConfigOrDie(alice).RESTClient().Post().AbsPath("/apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings").
		Body([]byte(`{"metadata": {"name": "a"}, "roleRef": {"kind": "Role", "name": "leader-election-role"}}`)).Do(t.Context()).Error()
	equal(t, "forbidden", apierrors.IsForbidden(err), true)
	contains(t, env.RBACReport("alice").Roles, "leases")
}

func TestRBACSuite(t *testing.T) {
	var suite apiservertest.RBACSuite
	const rules = `[{apiGroups: [""], resources: [configmaps, secrets], verbs: [create, list]}]`
	t.Run("tests", func(t *testing.T) {
		for name, use := range map[string]func(t *testing.T, config *rest.Config){
			"create": func(t *testing.T, config *rest.Config) { check(t, create(t, configMaps(config, "default"), "a")) },
			"list":   func(t *testing.T, config *rest.Config) { names(t, configMaps(config, "kube-system")) },
			"denied": func(t *testing.T, config *rest.Config) {
				core := coreclient.NewForConfigOrDie(config)
				_ = core.Pods("default").Delete(t.Context(), "a", metav1.DeleteOptions{})
				_ = core.Services("other").Delete(t.Context(), "a", metav1.DeleteOptions{})
			},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) {
					_, alice := withRules(t, rules, apiservertest.CountRBAC(&suite))
					use(t, alice)
				})
			})
		}
	})
	report, err := suite.Report("alice")
	check(t, err)
	equal(t, "the report", report.String(), `# Denied. Add these rules:
- {apiGroups: [""], resources: ["pods", "services"], verbs: ["delete"]}
# or these markers:
// +kubebuilder:rbac:groups="",resources=pods;services,verbs=delete
# Never used:
#   ClusterRole/alice: create, list secrets
# All that was needed:
- {apiGroups: [""], resources: ["configmaps"], verbs: ["create", "list"]}
- {apiGroups: [""], resources: ["pods", "services"], verbs: ["delete"]}
`)

	_, needed, _ := strings.Cut(report.String(), "# All that was needed:")
	dir := folder(t, "role.yaml", "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: pasted}\nrules:"+needed,
		"other.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	report, err = suite.Report("alice", filepath.Join(dir, "role.yaml"))
	check(t, err)
	equal(t, "denied and unused with the pasted rules", fmt.Sprint(report.Denied, report.Unused), "[] []")

	_, err = suite.Report("alice", filepath.Join(dir, "other.yaml"))
	contains(t, fmt.Sprint(err), "other.yaml has no Role")
	_, err = suite.Report("alcie")
	contains(t, fmt.Sprint(err), `the user "alcie"`)
}
