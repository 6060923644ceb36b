package health

import (
	"context"
	"strings"
)

// startSteps are the reference's checks of those steps of its start that have their like in this server.
const startSteps = `informer-sync autoregister-completion poststarthook/bootstrap-controller poststarthook/rbac/bootstrap-roles
	poststarthook/scheduling/bootstrap-system-priority-classes poststarthook/start-system-namespaces-controller
	poststarthook/start-apiserver-admission-initializer poststarthook/generic-apiserver-start-informers
	poststarthook/start-apiextensions-informers poststarthook/start-apiextensions-controllers poststarthook/crd-informer-synced
	poststarthook/priority-and-fairness-config-consumer poststarthook/priority-and-fairness-config-producer
	poststarthook/priority-and-fairness-filter poststarthook/start-cluster-authentication-info-controller
	poststarthook/start-kube-aggregator-informers poststarthook/apiservice-registration-controller
	poststarthook/kube-apiserver-autoregistration poststarthook/storage-readiness`

// Started returns the checks by which scripts wait for the reference's start. They hold
// whenever they can be asked, since a server takes no request before its start is complete.
func Started() (checks []Check) {
	for name := range strings.FieldsSeq(startSteps) {
		checks = append(checks, Check{Name: name, Unlisted: true, Run: func(context.Context) error { return nil }})
	}
	return checks
}
