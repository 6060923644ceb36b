// Package operator assembles a manager that opens no port, for a server in the same process.
package operator

import (
	"errors"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/webhook"
)

// Scheme returns a scheme with the kinds that the operator handles.
func Scheme() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(errors.Join(corev1.AddToScheme(s), appsv1.AddToScheme(s), v1.AddToScheme(s)))
	return s
}

// New returns a manager with the controller that setup adds. It registers the operator's webhooks with a mux.
func New(server *rest.Config, webhooks *http.ServeMux, setup func(ctrl.Manager) error) (ctrl.Manager, error) {
	mgr, err := ctrl.NewManager(server, ctrl.Options{
		Scheme:        Scheme(),
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: ctrlwebhook.NewServer(ctrlwebhook.Options{Port: -1, WebhookMux: webhooks}),
		// Each test has a manager of its own, with a controller of the same name.
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, err
	}
	return mgr, errors.Join(webhook.Setup(mgr), setup(mgr))
}
