package openapi

import "strings"

// options is a set of groups of query parameters.
type options uint8

const (
	selectOptions options = 1 << iota
	watchOptions
	writeOptions
	forceOption
	deleteOptions
	shardOption

	listOptions  = selectOptions | watchOptions
	patchOptions = writeOptions | forceOption
)

func (b *builder) queryParameters(wanted options) []any {
	if wanted&selectOptions != 0 && b.release.Since(35) {
		wanted |= shardOption
	}
	var list []any
	for _, p := range [...]struct {
		in                     options
		name, typ, description string
	}{
		{watchOptions, "allowWatchBookmarks", "boolean", "Asks a watch for events that only report its progress."},
		{selectOptions, "continue", "string", "The token of the next page."},
		{writeOptions | deleteOptions, "dryRun", "string", "With the value All, nothing is stored."},
		{writeOptions, "fieldManager", "string", "The name under which the written fields are recorded."},
		{selectOptions, "fieldSelector", "string", "Selects objects by their fields."},
		{writeOptions, "fieldValidation", "string", "What to do about unknown and duplicate fields: Ignore, Warn or Strict."},
		{forceOption, "force", "boolean", "Lets an apply take fields from other managers."},
		{deleteOptions, "gracePeriodSeconds", "integer", "How long the object may take to end."},
		{selectOptions, "labelSelector", "string", "Selects objects by their labels."},
		{selectOptions, "limit", "integer", "The most objects on a page."},
		{deleteOptions, "orphanDependents", "boolean", "Deprecated: use propagationPolicy."},
		{deleteOptions, "propagationPolicy", "string", "What becomes of dependents: Orphan, Background or Foreground."},
		{selectOptions, "resourceVersion", "string", "The version to read at, or to watch from."},
		{selectOptions, "resourceVersionMatch", "string", "How resourceVersion is meant: Exact or NotOlderThan."},
		{watchOptions, "sendInitialEvents", "boolean", "Starts a watch with the present objects and a bookmark."},
		{shardOption, "shardSelector", "string", "Selects a share of the objects by a hash. Its feature is off."},
		{selectOptions, "timeoutSeconds", "integer", "How long the request may take."},
		{watchOptions, "watch", "boolean", "Streams changes instead of listing."},
	} {
		if p.in&wanted != 0 {
			list = append(list, b.parameter("query", p.name, p.typ, p.description))
		}
	}
	return list
}

func (b *builder) pathParameters(path string) []any {
	var list []any
	for _, name := range [...]string{"name", "namespace"} {
		if strings.Contains(path, "{"+name+"}") {
			list = append(list, b.parameter("path", name, "string", "The "+name+" of the object."))
		}
	}
	return append(list, b.parameter("query", "pretty", "string", "With the value true, the reply is indented."))
}

func (b *builder) parameter(in, name, typ, description string) object {
	o := object{"name": name, "in": in, "description": description}
	if in == "path" {
		o["required"] = true
	}
	if !b.v2 {
		o["schema"] = object{"type": typ, "uniqueItems": true}
		return o
	}
	o["type"], o["uniqueItems"] = typ, true
	if name == "dryRun" || name == "fieldValidation" { // kubectl looks for these, and follows no reference
		return o
	}
	b.parameters[name] = o
	return object{"$ref": "#/parameters/" + name}
}
