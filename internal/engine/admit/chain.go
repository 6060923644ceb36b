package admit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
)

// A Chain is the plugins in force, in their order.
type Chain []Plugin

// New returns the plugins that are enabled. Those that the order names follow it, and all others come first.
func New(plugins []Plugin, order, enable, disable []string) (Chain, error) {
	plugins = append(slices.Clip(plugins), Plugin{Name: "AlwaysAdmit", Off: true}, Plugin{Name: "AlwaysDeny", Off: true, Mutate: denyAll})
	if err := checkNames(plugins, order, enable, disable); err != nil {
		return nil, err
	}
	slices.SortStableFunc(plugins, func(a, b Plugin) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return slices.DeleteFunc(plugins, func(p Plugin) bool {
		return slices.Contains(disable, p.Name) || p.Off && !slices.Contains(enable, p.Name)
	}), nil
}

func checkNames(plugins []Plugin, order, enable, disable []string) error {
	for _, name := range slices.Concat(enable, disable) {
		present := name != "" && slices.ContainsFunc(plugins, func(p Plugin) bool { return p.Name == name })
		switch {
		case !present && !slices.Contains(order, name):
			return fmt.Errorf("there is no admission plugin %q; there are %s", name, strings.Join(order, " "))
		case slices.Contains(enable, name) && slices.Contains(disable, name):
			return fmt.Errorf("the admission plugin %q is both enabled and disabled", name)
		case slices.Contains(enable, name) && !present:
			return fmt.Errorf("the admission plugin %q comes with kinds that this server does not have, or with a part: add those of package workloads to Config.Kinds, or that of package plugins to Config.Parts", name)
		}
	}
	return nil
}

func denyAll(context.Context, *Request) error {
	return errors.New("admission control is denying all modifications")
}

// Validate runs the validating phase.
func (c Chain) Validate(ctx context.Context, resource string, r *Request) error {
	r.Phase = admission.Validating
	for i := range c {
		if p := &c[i]; p.Validate != nil && p.handles(resource) {
			if err := p.Validate(ctx, r); err != nil {
				return refusal(r, err)
			}
		}
	}
	return nil
}

func (p *Plugin) handles(resource string) bool {
	return len(p.Resources) == 0 || slices.Contains(p.Resources, resource)
}

func refusal(r *Request, err error) error {
	if api := apierrors.APIStatus(nil); errors.As(err, &api) || undecided(err) {
		return err
	}
	name := cmp.Or(r.Name, jsonx.String(r.Object, "metadata", "generateName"), "Unknown")
	return apierrors.NewForbidden(r.Resource.GroupResource(), name, err)
}

// undecided reports whether an error says that a plugin could not reach a verdict, which is no refusal.
func undecided(err error) bool {
	causes := []error{context.DeadlineExceeded, context.Canceled, storage.ErrUnavailable, storage.ErrClosed, storage.ErrUnknownOutcome}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}
