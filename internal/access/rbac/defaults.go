package rbac

import (
	"slices"
	"sync"
)

const (
	read       = "get list watch"
	write      = "create delete deletecollection patch update"
	readWrite  = "create delete deletecollection get list patch update watch"
	readUpdate = "get list patch update watch"
)

// defaults are the reference's default roles and bindings, without those of programs that have no use here.
var defaults = sync.OnceValue(func() []preset { return slices.Concat(userRoles(), systemRoles(), schedulerRoles(), defaultBindings()) })

func userRoles() []preset {
	view, edit, admin := viewRules(), editRules(), []string{
		rule("create", "authorization.k8s.io", "localsubjectaccessreviews"),
		rule(readWrite, "rbac.authorization.k8s.io", "rolebindings roles"),
	}
	return []preset{
		clusterRole("cluster-admin", rule("*", "*", "*"), pathRule("*", "*")),
		aggregated("admin", "", slices.Concat(edit, view, admin)), partOf("admin", admin),
		aggregated("edit", "admin", slices.Concat(edit, view)), partOf("edit", edit),
		aggregated("view", "edit", view), partOf("view", view),
	}
}

func viewRules() []string {
	return []string{
		rule(read, "", "configmaps endpoints persistentvolumeclaims persistentvolumeclaims/status pods replicationcontrollers replicationcontrollers/scale serviceaccounts services services/status"),
		rule(read, "", "bindings events limitranges namespaces/status pods/log pods/status replicationcontrollers/status resourcequotas resourcequotas/status"),
		rule(read, "", "namespaces"),
		rule(read, "discovery.k8s.io", "endpointslices"),
		rule(read, "apps", "controllerrevisions daemonsets daemonsets/status deployments deployments/scale deployments/status replicasets replicasets/scale replicasets/status statefulsets statefulsets/scale statefulsets/status"),
		rule(read, "autoscaling", "horizontalpodautoscalers horizontalpodautoscalers/status"),
		rule(read, "batch", "cronjobs cronjobs/status jobs jobs/status"),
		rule(read, "extensions", "daemonsets daemonsets/status deployments deployments/scale deployments/status ingresses ingresses/status networkpolicies replicasets replicasets/scale replicasets/status replicationcontrollers/scale"),
		rule(read, "policy", "poddisruptionbudgets poddisruptionbudgets/status"),
		rule(read, "networking.k8s.io", "ingresses ingresses/status networkpolicies"),
		rule(read, "resource.k8s.io", "resourceclaims resourceclaims/status resourceclaimtemplates"),
	}
}

func editRules() []string {
	return []string{
		rule(read, "", "pods/attach pods/exec pods/portforward pods/proxy secrets services/proxy"),
		rule("impersonate", "", "serviceaccounts"),
		rule(write, "", "pods pods/attach pods/exec pods/portforward pods/proxy"),
		rule("create", "", "pods/eviction"),
		rule(write, "", "configmaps events persistentvolumeclaims replicationcontrollers replicationcontrollers/scale secrets serviceaccounts services services/proxy"),
		rule("create", "", "serviceaccounts/token"),
		rule(write, "apps", "daemonsets deployments deployments/rollback deployments/scale replicasets replicasets/scale statefulsets statefulsets/scale"),
		rule(write, "autoscaling", "horizontalpodautoscalers"),
		rule(write, "batch", "cronjobs jobs"),
		rule(write, "extensions", "daemonsets deployments deployments/rollback deployments/scale ingresses networkpolicies replicasets replicasets/scale replicationcontrollers/scale"),
		rule(write, "policy", "poddisruptionbudgets"),
		rule(write, "networking.k8s.io", "ingresses networkpolicies"),
		rule(readWrite, "coordination.k8s.io", "leases"),
		rule(write, "resource.k8s.io", "resourceclaims resourceclaimtemplates"),
	}
}

func systemRoles() []preset {
	return []preset{
		clusterRole("system:discovery", pathRule("get", "/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* /readyz /version /version/")),
		clusterRole("system:basic-user",
			rule("create", "authorization.k8s.io", "selfsubjectaccessreviews selfsubjectrulesreviews"),
			rule("create", "authentication.k8s.io", "selfsubjectreviews"),
		),
		clusterRole("system:public-info-viewer", pathRule("get", "/healthz /livez /readyz /version /version/")),
		clusterRole("system:monitoring",
			pathRule("get", "/healthz /healthz/* /livez /livez/* /metrics /metrics/slis /readyz /readyz/*"),
			rule("get", "", "nodes/metrics"),
		),
		clusterRole("system:auth-delegator",
			rule("create", "authentication.k8s.io", "tokenreviews"),
			rule("create", "authorization.k8s.io", "subjectaccessreviews"),
		),
		clusterRole("system:service-account-issuer-discovery",
			pathRule("get", "/.well-known/openid-configuration /.well-known/openid-configuration/ /openid/v1/jwks /openid/v1/jwks/"),
		),
		clusterRole("system:node-bootstrapper", rule("create get list watch", "certificates.k8s.io", "certificatesigningrequests")),
		clusterRole("system:certificates.k8s.io:kube-apiserver-client-approver",
			namedRule("approve", "certificates.k8s.io", "signers", "kubernetes.io/kube-apiserver-client"),
		),
		systemRole("extension-apiserver-authentication-reader",
			namedRule(read, "", "configmaps", "extension-apiserver-authentication"),
		),
	}
}

func schedulerRoles() []preset {
	return []preset{
		clusterRole("system:kube-scheduler",
			rule("create patch update", " events.k8s.io", "events"),
			rule("create", "coordination.k8s.io", "leases"),
			namedRule("get list update watch", "coordination.k8s.io", "leases", "kube-scheduler"),
			rule(readWrite, "coordination.k8s.io", "leasecandidates"),
			rule(read, "", "nodes"),
			rule("delete get list watch", "", "pods"),
			rule("create", "", "bindings pods/binding"),
			rule("patch update", "", "pods/status"),
			rule(read, "", "replicationcontrollers services"),
			rule(read, "apps extensions", "replicasets"),
			rule(read, "apps", "statefulsets"),
			rule(read, "policy", "poddisruptionbudgets"),
			rule(read, "", "persistentvolumeclaims persistentvolumes"),
			rule("create", "authentication.k8s.io", "tokenreviews"),
			rule("create", "authorization.k8s.io", "subjectaccessreviews"),
			rule(read, "storage.k8s.io", "csinodes"),
			rule(read, "storage.k8s.io", "volumeattachments"),
			rule(read, "", "namespaces"),
			rule(read, "storage.k8s.io", "csidrivers"),
			rule(read, "storage.k8s.io", "csistoragecapacities"),
			rule(read, "resource.k8s.io", "deviceclasses"),
			rule(readUpdate, "resource.k8s.io", "resourceclaims"),
			rule(readUpdate, "resource.k8s.io", "resourceclaims/status"),
			rule("update", "", "pods/finalizers"),
			rule(read, "resource.k8s.io", "resourceslices"),
		),
		clusterRole("system:volume-scheduler",
			rule(readUpdate, "", "persistentvolumes"),
			rule(read, "storage.k8s.io", "storageclasses"),
			rule(readUpdate, "", "persistentvolumeclaims"),
		),
		systemRole("system::leader-locking-kube-scheduler",
			rule("watch", "", "configmaps"),
			namedRule("get update", "", "configmaps", "kube-scheduler"),
			rule("create get list update watch", "coordination.k8s.io", "leases"),
			rule("create get list update watch", "coordination.k8s.io", "leasecandidates"),
		),
	}
}

func defaultBindings() []preset {
	authenticated, scheduler := subject("Group", "system:authenticated"), subject("User", "system:kube-scheduler")
	return []preset{
		clusterBinding("cluster-admin", subject("Group", "system:masters")),
		clusterBinding("system:discovery", authenticated),
		clusterBinding("system:basic-user", authenticated),
		clusterBinding("system:public-info-viewer", authenticated, subject("Group", "system:unauthenticated")),
		clusterBinding("system:monitoring", subject("Group", "system:monitoring")),
		clusterBinding("system:service-account-issuer-discovery", subject("Group", "system:serviceaccounts")),
		clusterBinding("system:kube-scheduler", scheduler),
		clusterBinding("system:volume-scheduler", scheduler),
		systemBinding("system::extension-apiserver-authentication-reader", "extension-apiserver-authentication-reader",
			subject("User", "system:kube-controller-manager"), scheduler),
		systemBinding("system::leader-locking-kube-scheduler", "system::leader-locking-kube-scheduler",
			scheduler, `{"kind":"ServiceAccount","name":"kube-scheduler","namespace":"kube-system"}`),
	}
}
