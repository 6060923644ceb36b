// Controller is an operator for Previews: images that run under a host name for a while.
// It starts a server of its own, follows one Preview from its creation to its expiry, and ends.
// Its tests, in internal/controller, show what package apiservertest can do.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/auth"
	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/controller"
	"github.com/coracle-k8s/coracle/examples/controller/internal/operator"
)

//go:embed config/crd config/manager config/rbac config/webhook
var manifests embed.FS

func main() {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	webhooks := http.NewServeMux()
	config := apiserver.Config{Kinds: workloads.Kinds(workloads.Options{})}
	config.ServiceHandlers = map[string]http.Handler{"system/webhook-service": webhooks}
	server, err := apiserver.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if err := server.Apply(ctx, manifests); err != nil {
		return err
	}

	account := server.RESTConfigFor(auth.User{Name: "system:serviceaccount:system:controller-manager"})
	mgr, err := operator.New(account, webhooks, controller.Setup)
	if err != nil {
		return err
	}
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	defer func() {
		cancel()
		err = errors.Join(err, <-stopped)
	}()

	c, err := client.NewWithWatch(server.RESTConfig(), client.Options{Scheme: operator.Scheme()})
	if err != nil {
		return err
	}
	return follow(ctx, c, out)
}

// follow creates a Preview, and prints what becomes of it.
func follow(ctx context.Context, c client.WithWatch, out io.Writer) error {
	events, err := c.Watch(ctx, &v1.PreviewList{})
	if err != nil {
		return err
	}
	defer events.Stop()
	p := &v1.Preview{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"},
		Spec:       v1.PreviewSpec{Image: "shop:latest", Lifetime: metav1.Duration{Duration: 3 * time.Second}},
	}
	if _, err := fmt.Fprintln(out, "refused:", c.Create(ctx, p)); err != nil {
		return err
	}
	p.Spec.Image = "shop:1.0"
	if err := c.Create(ctx, p); err != nil {
		return err
	}
	for event := range events.ResultChan() {
		p, ok := event.Object.(*v1.Preview)
		if !ok {
			return fmt.Errorf("the watch failed: %v", event.Object)
		}
		_, err := fmt.Fprintf(out, "%-8s host=%s finalizers=%v deployment=%q expired=%t\n",
			event.Type, p.Spec.Host, p.Finalizers, p.Status.Deployment, p.DeletionTimestamp != nil)
		if err != nil || event.Type == watch.Deleted {
			return err
		}
	}
	return errors.New("the Preview did not expire")
}
