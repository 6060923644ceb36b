package pod

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// limitRanges returns those that apply to a request. A pod's resources change only by a resize.
func limitRanges(ctx context.Context, r *admit.Request) ([]object, error) {
	applies := writesItself(r) && jsonx.Get(r.OldObject, "metadata", "deletionTimestamp") == nil
	if r.Resource.Resource == "pods" && r.Operation == admission.Update {
		applies = r.Subresource == "resize"
	}
	if !applies {
		return nil, nil
	}
	return list(ctx, r, admission.Ref{Resource: "limitranges", Namespace: r.Namespace})
}

func limitDefaults(ctx context.Context, r *admit.Request) error {
	if r.Resource.Resource != "pods" {
		return nil
	}
	ranges, err := limitRanges(ctx, r)
	for _, limitRange := range ranges {
		defaults := map[string]usage.List{"requests": {}, "limits": {}}
		for _, limit := range jsonx.Maps(limitRange, "spec", "limits") {
			if limit["type"] == "Container" {
				maps.Copy(defaults["requests"], usage.Read(limit, "defaultRequest"))
				maps.Copy(defaults["limits"], usage.Read(limit, "default"))
			}
		}
		notes := slices.Concat(
			fillResources(jsonx.Maps(r.Object, "spec", "containers"), "container", defaults),
			fillResources(jsonx.Maps(r.Object, "spec", "initContainers"), "init container", defaults))
		if len(notes) > 0 {
			jsonx.Set(r.Object, "LimitRanger plugin set: "+strings.Join(notes, "; "), "metadata", "annotations", "kubernetes.io/limit-ranger")
		}
	}
	return err
}

func fillResources(containers []object, noun string, defaults map[string]usage.List) (notes []string) {
	for _, c := range containers {
		for _, side := range []string{"requests", "limits"} {
			names := slices.DeleteFunc(defaults[side].Names(), func(name string) bool { return jsonx.Get(c, "resources", side, name) != nil })
			for _, name := range names {
				jsonx.Set(c, defaults[side].Text(name), "resources", side, name)
			}
			if len(names) > 0 {
				notes = append(notes, fmt.Sprintf("%s %s for %s %s", strings.Join(names, ", "), strings.TrimSuffix(side, "s"), noun, c["name"]))
			}
		}
	}
	return notes
}

func checkLimits(ctx context.Context, r *admit.Request) error {
	ranges, err := limitRanges(ctx, r)
	spec, isPod := jsonx.Map(r.Object, "spec"), r.Resource.Resource == "pods"
	for _, limitRange := range ranges {
		var errs []error
		for _, limit := range jsonx.Maps(limitRange, "spec", "limits") {
			switch scope := jsonx.String(limit, "type"); {
			case scope == "Container" && isPod:
				for _, c := range slices.Concat(jsonx.Maps(spec, "containers"), jsonx.Maps(spec, "initContainers")) {
					errs = append(errs, demand{scope, usage.Read(c, "resources", "requests"), usage.Read(c, "resources", "limits")}.within(limit)...)
				}
			case scope == "Pod" && isPod:
				errs = append(errs, demand{scope, usage.OfPod(spec, "requests"), usage.OfPod(spec, "limits")}.within(limit)...)
			case scope == "PersistentVolumeClaim" && !isPod:
				errs = append(errs, demand{scope, usage.Read(spec, "resources", "requests"), nil}.within(limit)...)
			}
		}
		if len(errs) > 0 {
			return utilerrors.NewAggregate(errs)
		}
	}
	return err
}

// A demand is what a container, a pod or a claim asks for. A claim has no limits.
type demand struct {
	scope            string
	requests, limits usage.List
}

func (d demand) within(limit object) (errs []error) {
	needs := "limit"
	if d.limits == nil {
		needs = "request"
	}
	least, most, ratios := usage.Read(limit, "min"), usage.Read(limit, "max"), usage.Read(limit, "maxLimitRequestRatio")
	for _, name := range least.Names() {
		errs = append(errs, d.beyond("minimum", name, least, -1, "request"))
	}
	for _, name := range most.Names() {
		errs = append(errs, d.beyond("maximum", name, most, +1, needs))
	}
	for _, name := range ratios.Names() {
		if d.limits != nil {
			errs = append(errs, d.ratio(name, ratios))
		}
	}
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// beyond wants the side that is needed to be set, and neither side to compare to the bound as sign says.
func (d demand) beyond(word, name string, bounds usage.List, sign int, needed string) error {
	rule := fmt.Sprintf("%s %s usage per %s is %s", word, name, d.scope, bounds.Text(name))
	sides, order := map[string]usage.List{"request": d.requests, "limit": d.limits}, []string{needed, "request", "limit"}
	if _, ok := sides[needed][name]; !ok {
		return fmt.Errorf("%s.  No %s is specified", rule, needed)
	}
	for _, side := range order {
		if quantity, ok := sides[side][name]; ok && quantity.Cmp(bounds[name]) == sign {
			return fmt.Errorf("%s, but %s is %s", rule, side, quantity.String())
		}
	}
	return nil
}

func (d demand) ratio(name string, ratios usage.List) error {
	rule := fmt.Sprintf("%s max limit to request ratio per %s is %s", name, d.scope, ratios.Text(name))
	request, limit, most := d.requests[name], d.limits[name], ratios[name]
	switch {
	case request.IsZero():
		return fmt.Errorf("%s, but no request is specified or request is 0", rule)
	case limit.IsZero():
		return fmt.Errorf("%s, but no limit is specified or limit is 0", rule)
	}
	ratio := limit.AsApproximateFloat64() / request.AsApproximateFloat64()
	if ratio*1000 > float64(most.MilliValue())+1e-6 {
		return fmt.Errorf("%s, but provided ratio is %f", rule, ratio)
	}
	return nil
}
