package match

import (
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// A Result is the type that an expression must have.
type Result int

// The results. A dynamic value, such as a field of object, passes only for Any.
const (
	Any Result = iota
	Bool
	String
	StringOrNull
	Configuration // an Object
	Patch         // a list of JSONPatch
)

func (r Result) check(got *types.Type) error {
	switch k := got.Kind(); {
	case r == Bool && k != types.BoolKind:
		return fmt.Errorf("must evaluate to bool but got %v", got)
	case r == String && k != types.StringKind:
		return fmt.Errorf("must evaluate to string but got %v", got)
	case r == StringOrNull && k != types.StringKind && k != types.NullTypeKind:
		return fmt.Errorf("must evaluate to one of [string null_type] but got %v", got)
	case r == Configuration && got.TypeName() != celenv.ObjectType:
		return fmt.Errorf("must evaluate to Object but got %v", got)
	case r == Patch && (k != types.ListKind || got.Parameters()[0].TypeName() != celenv.PatchType):
		return fmt.Errorf("must evaluate to list(JSONPatch) but got %v", got)
	}
	return nil
}

// An Expression is compiled, or has the error that says why not.
type Expression struct {
	Text    string
	Err     error
	program *celenv.Program
}

// A Compiler compiles the expressions of one webhook or policy.
type Compiler struct {
	Release release.Release
	// Params declares the variable params.
	Params bool
	// Stored reports whether an expression was accepted before, and so may use newer libraries. Nil means all were.
	Stored func(text string) bool
	// Resources give types to object, oldObject and params, for checking alone: the programs are not to be run.
	Resources map[string]*celenv.Resource

	variables map[string]*Expression // nil until WithVariables
	types     celenv.Fields
	scopes    [2]*celenv.Scope // with and without the authorizer
}

// WithVariables declares the variable variables, to which [Compiler.Define] adds fields.
func (c *Compiler) WithVariables() *Compiler {
	with := *c
	with.variables, with.types, with.scopes = map[string]*Expression{}, celenv.Fields{}, [2]*celenv.Scope{}
	return &with
}

// Define compiles a variable, and makes it known to the expressions that are compiled after it.
func (c *Compiler) Define(name, text string) *Expression {
	e := c.Compile(text, Any)
	c.variables[name], c.types[name], c.scopes = e, types.DynType, [2]*celenv.Scope{}
	if e.Err == nil {
		c.types[name] = plainType(e.program.Result, 0)
	}
	return e
}

// plainType keeps scalars, lists and maps. A variable of any other type is dynamic.
// So is what lies deep in one, or each variable could double the size of the last one's type.
func plainType(t *types.Type, depth int) *types.Type {
	if depth > 8 {
		return types.DynType
	}
	switch t.Kind() {
	case types.ListKind:
		return types.NewListType(plainType(t.Parameters()[0], depth+1))
	case types.MapKind:
		return types.NewMapType(plainType(t.Parameters()[0], depth+1), plainType(t.Parameters()[1], depth+1))
	case types.BoolKind, types.BytesKind, types.DoubleKind, types.DurationKind, types.IntKind,
		types.NullTypeKind, types.StringKind, types.TimestampKind, types.UintKind:
		return t
	default:
		return types.DynType
	}
}

// Compile compiles an expression. One for a [String] is a message, and cannot ask the authorizer.
func (c *Compiler) Compile(text string, result Result) *Expression {
	libraries := celenv.Stored
	if c.Stored != nil && !c.Stored(text) {
		libraries = celenv.New
	}
	scope := c.scope(result != String)
	if result == Configuration || result == Patch {
		scope = scope.WithLiterals()
	}
	program, err := celenv.Compile(text, scope, c.Release, libraries)
	if err == nil {
		err = result.check(program.Result)
	}
	return &Expression{text, err, program}
}

const variablesType = "kubernetes.variables"

func (c *Compiler) scope(authorizer bool) *celenv.Scope {
	slot := &c.scopes[0]
	if authorizer {
		slot = &c.scopes[1]
	}
	if *slot != nil {
		return *slot
	}
	objects := maps.Clone(objectTypes())
	variables := celenv.Fields{
		"object": types.DynType, "oldObject": types.DynType,
		"request": objectType("AdmissionRequest"), "namespaceObject": objectType("Namespace"),
	}
	if c.Params {
		variables["params"] = types.DynType
	}
	if authorizer {
		variables["authorizer"] = types.NewObjectType(cellib.AuthorizerType)
	}
	if authorizer && c.Resources == nil { // the reference's type checking does not know this one
		variables["authorizer.requestResource"] = types.NewObjectType(cellib.ResourceCheckType)
	}
	if c.variables != nil {
		variables["variables"], objects[variablesType] = types.NewObjectType(variablesType), c.types
	}
	*slot = celenv.NewScope(variables, objects).WithResources(c.Resources)
	return *slot
}

func objectType(name string) *types.Type { return types.NewObjectType("kubernetes." + name) }

// objectTypes are the types of request and namespaceObject.
var objectTypes = sync.OnceValue(func() map[string]celenv.Fields {
	text, texts := types.StringType, types.NewListType(types.StringType)
	with := func(fields celenv.Fields, strings ...string) celenv.Fields {
		for _, name := range strings {
			fields[name] = text
		}
		return fields
	}
	kind, resource := objectType("GroupVersionKind"), objectType("GroupVersionResource")
	return map[string]celenv.Fields{
		"kubernetes.AdmissionRequest": with(celenv.Fields{
			"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
			"userInfo": objectType("UserInfo"), "dryRun": types.BoolType, "options": types.DynType,
		}, "subResource", "requestSubResource", "name", "namespace", "operation"),
		"kubernetes.GroupVersionKind":     with(celenv.Fields{}, "group", "version", "kind"),
		"kubernetes.GroupVersionResource": with(celenv.Fields{}, "group", "version", "resource"),
		"kubernetes.UserInfo":             with(celenv.Fields{"groups": texts, "extra": types.NewMapType(text, texts)}, "username", "uid"),
		"kubernetes.Namespace": {
			"metadata": objectType("NamespaceMetadata"), "spec": objectType("NamespaceSpec"), "status": objectType("NamespaceStatus"),
		},
		"kubernetes.NamespaceMetadata": with(celenv.Fields{
			"labels": types.NewMapType(text, text), "annotations": types.NewMapType(text, text), "finalizers": texts,
			"creationTimestamp": types.TimestampType, "deletionTimestamp": types.TimestampType,
			"deletionGracePeriodSeconds": types.IntType, "generation": types.IntType,
		}, "name", "generateName", "namespace", "UID", "resourceVersion"),
		"kubernetes.NamespaceSpec":      {"finalizers": texts},
		"kubernetes.NamespaceStatus":    {"phase": text, "conditions": types.NewListType(objectType("NamespaceCondition"))},
		"kubernetes.NamespaceCondition": with(celenv.Fields{"lastTransitionTime": types.TimestampType}, "status", "type", "message", "reason"),
	}
})

// HeldBy returns a [Compiler.Stored] that knows the expressions of a stored object, which may be nil.
func HeldBy(object map[string]any) func(text string) bool {
	held := map[string]bool{}
	var visit func(key string, value any)
	visit = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, v := range value {
				visit(key, v)
			}
		case []any:
			for _, v := range value {
				visit("", v)
			}
		case string:
			if key == "expression" || key == "messageExpression" || key == "valueExpression" {
				held[strings.TrimSpace(value)] = true
			}
		}
	}
	visit("", object["spec"])
	return func(text string) bool { return held[strings.TrimSpace(text)] }
}
