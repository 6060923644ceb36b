package offline

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// An identity is what an object and its old state have in common.
type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func identify(doc *manifest.Document, namespaced bool) identity {
	id := identity{kind: doc.Type().GroupKind(), name: nameOf(doc)}
	if namespaced {
		id.namespace = cmp.Or(jsonx.String(doc.Object, "metadata", "namespace"), metav1.NamespaceDefault)
	}
	return id
}

func nameOf(doc *manifest.Document) string { return jsonx.String(doc.Object, "metadata", "name") }

// sendable copies a document's object without what ties it to the cluster that it may have been saved from.
func sendable(doc *manifest.Document) map[string]any {
	object := jsonx.CloneObject(doc.Object)
	for _, name := range []string{"uid", "resourceVersion", "managedFields", "deletionTimestamp", "deletionGracePeriodSeconds"} {
		jsonx.Delete(object, "metadata", name)
	}
	return object
}

// ensureNamespace makes a document's namespace, which is taken to exist if its name is valid.
func (c *cluster) ensureNamespace(r *metav1.APIResource, doc *manifest.Document) (result verdict) {
	name := identify(doc, r.Namespaced).namespace
	if name == "" || c.namespaces[name] {
		return result
	}
	for _, fault := range objectmeta.DNSLabel(name, false) {
		f := about(doc, "metadata.namespace", field.Invalid(nil, name, fault).ErrorBody())
		f.Reason = string(metav1.CauseTypeFieldValueInvalid)
		result.errors = append(result.errors, f)
	}
	if !result.failed() {
		// The namespace may exist already. After any other failure, the write that needs it reports the error.
		c.do(http.MethodPost, "/api/v1/namespaces", "", map[string]any{"metadata": map[string]any{"name": name}})
		c.namespaces[name] = true
	}
	return result
}

// A mode is how an object is written.
type mode bool

const (
	dryRun  mode = true  // nothing is stored, and unknown fields are errors
	lenient mode = false // it is stored, in place of any object with its name, and unknown fields are dropped
)

// write creates an object, or updates it from old, which must be stored already.
func (c *cluster) write(r *metav1.APIResource, doc *manifest.Document, object map[string]any, old *manifest.Document, m mode) verdict {
	id := identify(doc, r.Namespaced)
	method, path := http.MethodPost, versionPath(jsonx.String(object, "apiVersion"))
	if r.Namespaced {
		path += "/namespaces/" + id.namespace
	}
	path += "/" + r.Name
	addressable := id.name != "" && len(objectmeta.PathSegment(id.name, false)) == 0
	if addressable && (old != nil || m == lenient) {
		if reply := c.do(http.MethodGet, path+"/"+id.name, "", nil); reply.ok() {
			stored, _ := jsonx.DecodeObject(reply.Bytes()) // the server's own JSON
			method, path, object = http.MethodPut, path+"/"+id.name, asUpdate(object, old, stored)
		}
	}
	if m == lenient {
		return judge(doc, c.do(method, path, "fieldValidation=Ignore", object))
	}
	reply := c.do(method, path, "dryRun=All&fieldValidation=Strict", object)
	unknown := unknownFields(doc, reply)
	if len(unknown) > 0 { // they ended the request before anything else was checked
		reply = c.do(method, path, "dryRun=All&fieldValidation=Ignore", object)
	}
	result := judge(doc, reply)
	result.errors = append(unknown, result.errors...)
	return result
}

// asUpdate returns the object that a PUT sends. Given the old manifest, it does as kubectl apply
// does, and keeps what the server has added to that, such as a Job's selector.
func asUpdate(object map[string]any, old *manifest.Document, stored map[string]any) map[string]any {
	object = jsonx.CloneObject(object)
	if old != nil {
		keepAdded(object, sendable(old), stored)
	}
	jsonx.Set(object, jsonx.Get(stored, "metadata", "resourceVersion"), "metadata", "resourceVersion")
	return object
}

func keepAdded(object, old, stored map[string]any) {
	for key, value := range stored {
		mine, set := object[key]
		if _, wasSet := old[key]; !set && !wasSet {
			object[key] = value
		} else if inner, ok := mine.(map[string]any); ok {
			keepAdded(inner, jsonx.Map(old, key), jsonx.Map(stored, key))
		}
	}
}

// unknownFields reads the fields out of a refusal by strict decoding.
func unknownFields(doc *manifest.Document, r *reply) []Finding {
	if r.code != http.StatusBadRequest {
		return nil
	}
	_, list, ok := strings.Cut(r.status().Message, `strict decoding error: unknown field "`)
	if !ok {
		return nil
	}
	var found []Finding
	for path := range strings.SplitSeq(strings.TrimSuffix(list, `"`), `", unknown field "`) {
		if unquoted, err := strconv.Unquote(`"` + path + `"`); err == nil {
			path = unquoted
		}
		f := about(doc, path, "unknown field")
		f.Reason = "UnknownField"
		found = append(found, f)
	}
	return found
}
