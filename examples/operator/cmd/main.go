// The operator for Databases, as it runs in a cluster.
package main

import (
	"errors"
	"flag"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
	"github.com/coracle-k8s/coracle/examples/operator/internal/controller"
	"github.com/coracle-k8s/coracle/examples/operator/internal/webhook"
)

func main() {
	elect := flag.Bool("leader-elect", false, "act only while this replica holds the lease")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(*elect); err != nil {
		slog.Error("the operator has stopped", "error", err)
		os.Exit(1)
	}
}

func run(elect bool) error {
	config, err := ctrl.GetConfig()
	if err := errors.Join(err, v1.AddToScheme(scheme.Scheme)); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		LeaderElection: elect, LeaderElectionID: "databases.example.com", Metrics: metrics.Options{BindAddress: "0"},
	})
	if err != nil {
		return err
	}
	if err := errors.Join(controller.Setup(mgr), webhook.Setup(mgr)); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
