package controller

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/ctrltest"
	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
	"github.com/coracle-k8s/coracle/examples/operator/internal/webhook"
)

var options = []apiservertest.Option{
	apiservertest.Manifests("../../config"),
	apiservertest.Nodes(3),
	apiservertest.Exploring(apiservertest.Plan{Parallel: true}),
}

// operate runs the operator with its own account, and returns an administrator's client.
func operate(t *testing.T, env *apiservertest.Env, more ...ctrltest.Option) client.Client {
	scheme := runtime.NewScheme()
	check(t, errors.Join(builtin.AddToScheme(scheme), v1.AddToScheme(scheme)))
	setup := func(mgr ctrl.Manager) error { return errors.Join(setupWithBug(mgr), webhook.Setup(mgr)) }
	ctrltest.Run(env, setup, append(more, ctrltest.Scheme(scheme), ctrltest.Account("db-system", "db-controller-manager"))...)
	env.Always("no upgrade without a backup", upgradesFollowBackups)
	c, err := client.New(env.RESTConfig(), client.Options{Scheme: scheme})
	check(t, err)
	return c
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
