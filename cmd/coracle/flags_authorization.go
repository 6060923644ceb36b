package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/plugins"
	"github.com/coracle-k8s/coracle/auth"
)

type authorizationFlags struct {
	modes                       []string
	policyFile, frontKubeconfig string
	webhook                     webhookAuthFlags
}

func (f *authorizationFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.modes, "authorization-mode", nil, "authorizers in the order in which they are asked: Node, RBAC, ABAC, Webhook, AlwaysAllow, AlwaysDeny (default RBAC)")
	fs.StringVar(&f.policyFile, "authorization-policy-file", "", "for the mode ABAC: file with a JSON policy on each line")
	f.webhook.bind(fs, "authorization-webhook", "SubjectAccessReview")
	fs.DurationVar(&f.webhook.allowedTTL, "authorization-webhook-cache-authorized-ttl", 5*time.Minute, "how long the webhook's permissions are remembered")
	fs.DurationVar(&f.webhook.refusedTTL, "authorization-webhook-cache-unauthorized-ttl", 30*time.Second, "how long the webhook's refusals are remembered")
	fs.StringVar(&f.frontKubeconfig, "authorization-kubeconfig", "", "as an extension server: kubeconfig of the server in front, which is asked in place of RBAC")
}

func (f *authorizationFlags) apply(a *apiserver.Access) (err error) {
	if err := f.check(); err != nil {
		return err
	}
	a.DisableRBAC = len(f.modes) > 0 && !slices.Contains(f.modes, "RBAC")
	list := &a.Authorizers
	for _, mode := range f.modes {
		if mode == "RBAC" {
			list = &a.FallbackAuthorizers
			continue
		}
		authorizer, err := f.authorizer(mode)
		if err != nil {
			return err
		}
		*list = append(*list, authorizer)
	}
	if slices.Contains(f.modes, "AlwaysAllow") {
		a.DisableAnonymous = true // as on the reference: the two together would open the server to all
	}
	a.Delegation.Authorization, err = readKubeconfigFlag("authorization-kubeconfig", f.frontKubeconfig)
	return err
}

func (f *authorizationFlags) check() error {
	for i, mode := range f.modes {
		if slices.Contains(f.modes[:i], mode) {
			return fmt.Errorf("--authorization-mode names %q twice", mode)
		}
	}
	switch {
	case slices.Contains(f.modes, "ABAC") != (f.policyFile != ""):
		return errors.New("--authorization-mode=ABAC and --authorization-policy-file go together")
	case slices.Contains(f.modes, "Webhook") != (f.webhook.file != ""):
		return errors.New("--authorization-mode=Webhook and --authorization-webhook-config-file go together")
	case slices.Contains(f.modes, "RBAC") && f.frontKubeconfig != "":
		return errors.New("--authorization-kubeconfig takes the place of RBAC: leave that out of --authorization-mode")
	}
	return nil
}

func (f *authorizationFlags) authorizer(mode string) (auth.Authorizer, error) {
	switch mode {
	case "AlwaysAllow":
		return auth.AlwaysAllow(), nil
	case "AlwaysDeny":
		return auth.AlwaysDeny(), nil
	case "Node":
		return plugins.NodeAuthorizer(), nil
	case "ABAC":
		policies, err := auth.ReadABACFile(f.policyFile)
		return policies, authFlagError("authorization-policy-file", err)
	case "Webhook":
		webhook, err := f.webhook.webhook()
		return webhook.Authorizer(), err
	}
	return nil, fmt.Errorf("--authorization-mode: %q is not implemented; the modes are Node, RBAC, ABAC, Webhook, AlwaysAllow and AlwaysDeny", mode)
}
