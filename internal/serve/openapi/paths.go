package openapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
)

// A route is one path of a resource.
type route struct {
	path    string
	subject subject
	tag     string
	prefix  string // the group and version, in an operation's ID
	noun    string // what follows them there
	typed   bool   // protobuf and strategic merge patches are accepted
}

// An operation is what one method does on a route.
type operation struct {
	method, action string
	verb           string // starts the ID
	description    string
	query          options
	body, reply    string // models
	codes          []string
}

func title(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// lowered undoes title.
func lowered(s string) string {
	first := min(1, len(s))
	return strings.ToLower(s[:first]) + s[first:]
}

// camel writes a group as IDs do: rbac.authorization.k8s.io is RbacAuthorization.
func camel(group string) string {
	var name string
	for word := range strings.FieldsFuncSeq(strings.TrimSuffix(cmp.Or(group, "core"), ".k8s.io"), unicode.IsPunct) {
		name += title(word)
	}
	return name
}

func (b *builder) addPaths(v *discovery.Version, r discovery.Resource) {
	k, verbs, group := r.Kind, r.Verbs(), camel(v.Group)
	collection := route{
		path: v.Path() + "/" + k.Plural, subject: b.kindSubject(k, r.Version), noun: k.Name,
		tag: lowered(group) + "_" + v.Name, prefix: group + title(v.Name),
		typed: k.Traits.Protobuf,
	}
	everywhere := collection
	if k.Namespaced {
		collection.path, collection.noun = v.Path()+"/namespaces/{namespace}/"+k.Plural, "Namespaced"+k.Name
	}
	stored := k.Traits.Computed == nil
	if stored {
		b.addOperation(collection, b.operation("create", collection.subject))
	}
	if !slices.Contains(verbs, "list") {
		return
	}
	list := operation{
		method: "get", action: "list", verb: "list", description: "list objects of kind " + k.Name,
		query: listOptions, reply: b.listSubject(r, collection.subject).model,
	}
	b.addOperation(collection, list)
	if k.Namespaced {
		everywhere.noun += "ForAllNamespaces"
		b.addOperation(everywhere, list)
	}
	if slices.Contains(verbs, "deletecollection") {
		all := collection
		all.noun = "Collection" + all.noun
		b.addOperation(all, b.operation("deletecollection", all.subject))
	}
	item := collection
	item.path += "/{name}"
	for _, verb := range [...]string{"get", "update", "patch", "delete"} {
		op := b.operation(verb, item.subject)
		if verb == "delete" && k.ReturnDeleted {
			op.reply = item.subject.model
		}
		if stored || verb == "get" {
			b.addOperation(item, op)
		}
	}
	for _, s := range r.Subresources() {
		b.addSubresource(item, s)
	}
}

// addDiscovery adds the paths that list a built-in version's resources and, in v2, the groups and their versions.
func (b *builder) addDiscovery(v *discovery.Version) {
	media := []string{"application/json", "application/yaml", "application/vnd.kubernetes.protobuf"}
	add := func(path, tag, id, kind string) {
		reply := b.mark(subject{version: "v1", kind: kind, model: b.meta(kind)})
		o := object{"operationId": id, "description": "read " + kind, "tags": []any{tag}, "responses": b.responses(operation{reply: reply.model}, media)}
		if b.v2 {
			setStrings(o, "produces", media)
		}
		b.paths[path] = object{"get": o}
	}
	b.mark(subject{version: "v1", kind: "Status", model: b.meta("Status")})
	group := camel(v.Group)
	add(v.Path()+"/", lowered(group)+"_"+v.Name, "get"+group+title(v.Name)+"APIResources", "APIResourceList")
	switch {
	case !b.v2:
	case v.Group == "":
		add("/api/", "core", "getCoreAPIVersions", "APIVersions")
	default:
		add("/apis/", "apis", "getAPIVersions", "APIGroupList")
		add("/apis/"+v.Group+"/", lowered(group), "get"+group+"APIGroup", "APIGroup")
	}
}

func (b *builder) addSubresource(rt route, s discovery.Subresource) {
	rt.path, rt.noun = rt.path+"/"+s.Name, rt.noun+title(s.Name)
	switch {
	case s.Input != nil:
		rt.subject = b.kindSubject(s.Input, &s.Input.Versions[0])
	case s.Connect:
		rt.subject.kind = s.Kind
	case s.Scale:
		rt.subject = b.mark(subject{s.Group, s.Version, s.Kind, b.define(b.types.Named("autoscaling.v1.Scale"))})
	}
	for _, verb := range s.Verbs {
		op, rt := b.operation(verb, rt.subject), rt
		if s.Connect {
			op = operation{method: op.method, action: "connect", verb: "connect", description: "connect to " + s.Name}
			rt.noun = title(op.method) + rt.noun
		}
		b.addOperation(rt, op)
	}
}

func (b *builder) operation(verb string, s subject) operation {
	op := operation{method: verb, action: verb, verb: verb, body: s.model, reply: s.model}
	switch verb {
	case "create":
		op.method, op.action, op.query, op.codes = "post", "post", writeOptions, []string{"201", "202"}
	case "update":
		op.method, op.action, op.verb, op.query, op.codes = "put", "put", "replace", writeOptions, []string{"201"}
	case "patch":
		op.body, op.query, op.codes = b.meta("Patch"), patchOptions, []string{"201"}
	case "delete", "deletecollection":
		op.method, op.verb, op.body, op.reply = "delete", "delete", b.meta("DeleteOptions"), b.meta("Status")
		op.query, op.codes = deleteOptions, []string{"202"}
		if verb == "deletecollection" {
			op.query, op.codes = deleteOptions|selectOptions, nil
		}
	default:
		op.method, op.verb, op.body = "get", "read", ""
	}
	op.description = op.verb + " " + s.kind
	return op
}

func (b *builder) addOperation(rt route, op operation) {
	item := jsonx.Ensure(b.paths, rt.path)
	if item["parameters"] == nil {
		item["parameters"] = b.pathParameters(rt.path)
	}
	media := []string{"application/json", "application/yaml"}
	if rt.typed {
		media = append(media, "application/vnd.kubernetes.protobuf")
	}
	o := object{
		"operationId": op.verb + rt.prefix + rt.noun, "description": op.description, "tags": []any{rt.tag},
		"x-kubernetes-action": op.action, xKind: rt.subject.identity(), "responses": b.responses(op, media),
	}
	item[op.method] = o
	if b.v2 {
		setStrings(o, "produces", media)
	}
	if op.action == "patch" {
		media = []string{"application/json-patch+json", "application/merge-patch+json", "application/apply-patch+yaml"}
		if rt.typed {
			media = append(media, "application/strategic-merge-patch+json")
		}
	}
	parameters, required := b.queryParameters(op.query), op.method != "delete"
	switch {
	case op.body == "":
	case b.v2:
		setStrings(o, "consumes", media)
		parameters = append(parameters, object{"name": "body", "in": "body", "required": required, "schema": b.refer(op.body, nil)})
	default:
		o["requestBody"] = object{"required": required, "content": b.content(op.body, media)}
	}
	if parameters != nil {
		o["parameters"] = parameters
	}
}

func (b *builder) responses(op operation, media []string) object {
	responses := object{"401": object{"description": "Unauthorized"}}
	for code, text := range map[string]string{"200": "OK", "201": "Created", "202": "Accepted"} {
		if code != "200" && !slices.Contains(op.codes, code) {
			continue
		}
		response := object{"description": text}
		responses[code] = response
		if op.reply != "" && b.v2 {
			response["schema"] = b.refer(op.reply, nil)
		} else if op.reply != "" {
			response["content"] = b.content(op.reply, media)
		}
	}
	return responses
}

func (b *builder) content(model string, media []string) object {
	content, value := object{}, object{"schema": b.refer(model, nil)}
	for _, name := range media {
		content[name] = value
	}
	return content
}
