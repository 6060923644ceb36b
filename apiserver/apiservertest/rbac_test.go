package apiservertest_test

import (
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestRBACReport(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config", "testdata/config/samples"))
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
