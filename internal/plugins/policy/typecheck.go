package policy

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// maxWarningBytes bounds the warnings of one policy, so that its status can always be stored.
const maxWarningBytes = 256 << 10

// StatusController brings the controller that writes each policy's status.typeChecking, once for each generation.
func StatusController(server *part.Env) part.Part {
	return part.Part{Controllers: []part.Controller{{
		Name: "validatingadmissionpolicy-status-controller", Resource: validating().storedPolicies(),
		New: func(env control.Env) control.Controller { return typeChecker{env} },
	}}}
}

type typeChecker struct{ control.Env }

func (typeChecker) Reset(s *store.Snapshot, q *control.Queue) {
	q.AddAll(s, validating().storedPolicies())
}

func (typeChecker) Observe(change store.Change, q *control.Queue) { q.Add(control.KeyOf(change)) }

func (c typeChecker) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil {
		return nil
	}
	policy, _ := jsonx.DecodeObject(e.Data) // what cannot be read has no generation
	generation, _ := jsonx.Int(policy, "metadata", "generation")
	if observed, _ := jsonx.Int(policy, "status", "observedGeneration"); generation <= observed {
		return nil
	}
	return func(ctx context.Context) error {
		spec, typeChecking := jsonx.Map(policy, "spec"), kind.Object{}
		if warnings := typeWarnings(ctx, spec, typedCompilers(c.Release, c.Registry.Catalog(s), spec)); len(warnings) > 0 {
			typeChecking["expressionWarnings"] = warnings
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		ref := control.RefTo(key)
		ref.Subresource = "status"
		return c.Client.Apply(ctx, ref, "validatingadmissionpolicy-status", kind.Object{
			"apiVersion": match.Group + "/v1", "kind": validating().kind,
			"metadata": kind.Object{"name": key.Name, "resourceVersion": strconv.FormatInt(e.Revision, 10)},
			"status":   kind.Object{"observedGeneration": generation, "typeChecking": typeChecking},
		})
	}
}

// A typedCompiler compiles a policy's expressions for the objects of one kind.
type typedCompiler struct {
	servedKind
	*match.Compiler
}

func typedCompilers(r release.Release, catalog *registry.Catalog, spec kind.Object) (compilers []typedCompiler) {
	served := servedKinds(catalog)
	var params *celenv.Resource
	for _, k := range served {
		if k.gvk == schema.FromAPIVersionAndKind(jsonx.String(spec, "paramKind", "apiVersion"), jsonx.String(spec, "paramKind", "kind")) {
			params = k.declare(r, "2")
		}
	}
	for _, k := range checkedKinds(served, match.CriteriaOf(jsonx.Map(spec, "matchConstraints")).Rules) {
		resources := map[string]*celenv.Resource{"object": k.declare(r, "1")}
		resources["oldObject"] = resources["object"]
		if params != nil {
			resources["params"] = params
		}
		c := (&match.Compiler{Release: r, Resources: resources}).WithVariables()
		for _, v := range jsonx.Maps(spec, "variables") {
			c.Define(jsonx.String(v, "name"), jsonx.String(v, "expression"))
		}
		compilers = append(compilers, typedCompiler{k, c})
	}
	return compilers
}

// typeWarnings returns a warning for each expression among the validations that does not compile for some kind.
func typeWarnings(ctx context.Context, spec kind.Object, compilers []typedCompiler) (warnings []any) {
	room := maxWarningBytes
	for i, validation := range jsonx.Maps(spec, "validations") {
		for _, field := range []string{"expression", "messageExpression"} {
			if room <= 0 || ctx.Err() != nil {
				return warnings
			}
			if text := problemsOf(jsonx.String(validation, field), compilers); text != "" {
				text = strings.ToValidUTF8(text[:min(len(text), room)], "")
				room -= len(text)
				warnings = append(warnings, kind.Object{"fieldRef": fmt.Sprintf("spec.validations[%d].%s", i, field), "warning": text})
			}
		}
	}
	return warnings
}

func problemsOf(expression string, compilers []typedCompiler) string {
	if expression == "" {
		return ""
	}
	var problems []string
	for _, c := range compilers {
		if failure, ok := errors.AsType[*celenv.CompileError](c.Compile(expression, match.Any).Err); ok {
			problems = append(problems, fmt.Sprintf("%s: %s\n", c.gvk, failure.Detail))
		}
	}
	return strings.Join(problems, "\n")
}
