// Package admit runs a server's admission plugins in the reference's order.
package admit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/storage"
)

// Names of the plugins around which the chain is arranged.
const (
	MutatingWebhooks   = "MutatingAdmissionWebhook"
	ValidatingWebhooks = "ValidatingAdmissionWebhook"
)

// order is the reference's. A plugin of another name comes before all of these.
const order = " AlwaysAdmit NamespaceAutoProvision NamespaceLifecycle NamespaceExists LimitRanger ServiceAccount" +
	" TaintNodesByCondition AlwaysPullImages PodSecurity Priority DefaultTolerationSeconds DefaultStorageClass" +
	" StorageObjectInUseProtection OwnerReferencesPermissionEnforcement PersistentVolumeClaimResize RuntimeClass" +
	" CertificateApproval CertificateSigning CertificateSubjectRestriction DefaultIngressClass " + MutatingWebhooks +
	" ValidatingAdmissionPolicy " + ValidatingWebhooks + " ResourceQuota AlwaysDeny "

func rank(name string) int { return strings.Index(order, " "+name+" ") }

// A Redefault makes a mutated object's metadata well-formed again, and defaults the object.
type Redefault func(ctx context.Context, object map[string]any) error

// A Reinvoker is a plugin whose changes the plugins before it must see. It defaults
// its own results, and calls earlier when it wants those plugins asked again.
type Reinvoker interface {
	Mutate(ctx context.Context, r *admission.Request, redefault Redefault, earlier func() error) error
}

// A Guarder is a validating plugin whose verdict holds only while some of the store stays as it is.
type Guarder interface {
	Guard(ctx context.Context, r *admission.Request) ([]storage.Guard, error)
}

// A Chain is the plugins in force.
type Chain struct {
	links []link
}

type link struct {
	admission.Named
	// foreign marks a mutator that is not built in. Its changes may be
	// anything, so the object is made well-formed and defaulted after it.
	foreign bool
}

// New returns the chain of the embedder's plugins, followed by the named ones that are enabled.
func New(own []admission.Plugin, named []admission.Named, enable, disable []string) (*Chain, error) {
	named = append(slices.Clip(named),
		admission.Named{Name: "AlwaysAdmit", Off: true, Plugin: admission.ValidateFunc(admitAll)},
		admission.Named{Name: "AlwaysDeny", Off: true, Plugin: admission.MutateFunc(denyAll)})
	if err := checkNames(named, enable, disable); err != nil {
		return nil, err
	}
	c := &Chain{}
	for i, p := range own {
		if p == nil {
			return nil, fmt.Errorf("admission plugin %d is nil", i)
		}
		c.add(admission.Named{Plugin: p})
	}
	slices.SortStableFunc(named, func(a, b admission.Named) int { return rank(a.Name) - rank(b.Name) })
	for _, p := range named {
		if !slices.Contains(disable, p.Name) && (!p.Off || slices.Contains(enable, p.Name)) {
			c.add(p)
		}
	}
	return c, nil
}

func (c *Chain) add(p admission.Named) {
	_, validatesOnly := p.Plugin.(admission.ValidateFunc)
	c.links = append(c.links, link{p, !validatesOnly && rank(p.Name) < 0})
}

func checkNames(named []admission.Named, enable, disable []string) error {
	known := func(name string) bool {
		return slices.ContainsFunc(named, func(p admission.Named) bool { return p.Name == name })
	}
	for _, name := range enable {
		switch {
		case slices.Contains(disable, name):
			return fmt.Errorf("the admission plugin %q is both enabled and disabled", name)
		case !known(name) && rank(name) >= 0:
			return fmt.Errorf("the admission plugin %q comes with kinds that this server does not have", name)
		}
	}
	for _, name := range slices.Concat(enable, disable) {
		if !known(name) && rank(name) < 0 {
			return fmt.Errorf("there is no admission plugin %q; there are%s", name, strings.TrimSuffix(order, " "))
		}
	}
	return nil
}

func admitAll(context.Context, *admission.Request) error { return nil }

func denyAll(context.Context, *admission.Request) error {
	return errors.New("admission control is denying all modifications")
}

// Mutate runs the mutating phase. Resource is the request's, such as "deployments.apps".
func (c *Chain) Mutate(ctx context.Context, resource string, r *admission.Request, redefault Redefault) error {
	r.Phase = admission.Mutating
	return mutate(ctx, c.links, resource, r, redefault)
}

func mutate(ctx context.Context, links []link, resource string, r *admission.Request, redefault Redefault) error {
	hasObject := r.Object != nil
	for i := range links {
		l := &links[i]
		if !l.handles(resource) {
			continue
		}
		var err error
		var managed []any
		foreign := l.foreign && hasObject
		if foreign {
			managed = apply.BeforeAdmission(r.Object)
		}
		if p, ok := l.Plugin.(Reinvoker); ok {
			err = p.Mutate(ctx, r, redefault, func() error { return mutate(ctx, links[:i], resource, r, redefault) })
		} else {
			err = l.Plugin.Admit(ctx, r)
		}
		if err != nil {
			return refusal(r, err)
		}
		if !foreign {
			continue
		}
		if r.Object == nil {
			return apierrors.NewInternalError(errors.New("an admission plugin removed the object"))
		}
		if _, err = jsonx.Normalize(r.Object); err == nil {
			err = redefault(ctx, r.Object)
		}
		if err != nil {
			return apierrors.NewInternalError(fmt.Errorf("an admission plugin left a malformed object: %w", err))
		}
		r.Warnings = append(r.Warnings, apply.AfterAdmission(r.Object, managed))
	}
	return nil
}

// Validate runs the validating phase, and returns the guards that the commit must have.
func (c *Chain) Validate(ctx context.Context, resource string, r *admission.Request) (guards []storage.Guard, err error) {
	r.Phase = admission.Validating
	for i := range c.links {
		l := &c.links[i]
		if !l.handles(resource) {
			continue
		}
		var more []storage.Guard
		if p, ok := l.Plugin.(Guarder); ok {
			more, err = p.Guard(ctx, r)
		} else {
			err = l.Plugin.Admit(ctx, r)
		}
		if guards = append(guards, more...); err != nil {
			return nil, refusal(r, err)
		}
	}
	return guards, nil
}

func (l *link) handles(resource string) bool {
	return len(l.Resources) == 0 || slices.Contains(l.Resources, resource)
}

func refusal(r *admission.Request, err error) error {
	if api := apierrors.APIStatus(nil); errors.As(err, &api) || undecided(err) {
		return err
	}
	name := r.Name
	if name == "" {
		name = jsonx.String(r.Object, "metadata", "generateName")
	}
	return apierrors.NewForbidden(r.Resource.GroupResource(), name, err)
}

// undecided reports whether an error says that a plugin could not reach a verdict, which is no refusal.
func undecided(err error) bool {
	causes := []error{context.DeadlineExceeded, context.Canceled, storage.ErrUnavailable, storage.ErrClosed, storage.ErrUnknownOutcome}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}
