package audit

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
)

// requestObject returns a request's body as a JSON value, or nil if it has none that can be read.
func requestObject(x *front.Exchange) any {
	o := &x.Outcome
	if len(o.Body) == 0 || o.View == nil {
		return nil
	}
	if value, err := jsonx.Decode(o.Body); err == nil {
		return value
	}
	media, err := body.MediaOf(x.HTTP.Header.Get("Content-Type"))
	if err != nil {
		media = body.YAML // an apply
	}
	if object, _, err := (body.Body{Media: media, Data: o.Body}).Parse(codecOf(x)); err == nil {
		return object
	}
	return nil
}

func codecOf(x *front.Exchange) kind.Codec {
	switch sub := x.Outcome.View.Subresource(x.Subresource); {
	case x.HTTP.Method == http.MethodDelete:
		return codec.Of("meta.k8s.io/v1", "DeleteOptions")
	case x.Subresource == "scale":
		return codec.Of("autoscaling/v1", "Scale")
	case sub != nil && sub.Input != nil:
		return sub.Input.Versions[0].Codec
	}
	return x.Outcome.View.Version.Codec
}

func responseObject(o *rest.Outcome) any {
	switch {
	case o.Err != nil:
		return status.Of(o.Err)
	case o.Result != nil && o.Result.Status != nil:
		return o.Result.Status
	case o.Result != nil:
		object, _ := registry.Decode(o.Result.Entry) // it cannot fail, as the entry has just been sent
		return object
	case o.Page == nil:
		return nil
	}
	items := []any{}
	for entry, err := range o.Page.Entries {
		if err == nil {
			object, _ := registry.Decode(entry)
			items = append(items, object)
		}
	}
	return kind.Object{"apiVersion": o.Page.View.APIVersion, "kind": o.Page.View.Resource.ListName, "metadata": o.Page.Meta, "items": items}
}

func encode(value any, omitManagedFields bool) json.RawMessage {
	if value == nil {
		return nil
	}
	if object, ok := value.(kind.Object); ok && omitManagedFields {
		for _, each := range append(jsonx.Maps(object, "items"), object) {
			jsonx.Delete(each, "metadata", "managedFields")
		}
	}
	return jsonx.Append(nil, value)
}

// redactAnnotations removes what the server's own plugins quote of an object that the level does not show.
// The annotations that a webhook, a policy or a Go plugin has written for the log stay.
func redactAnnotations(annotations map[string]string, level string) {
	for key, value := range annotations {
		switch {
		case level == levelMetadata && strings.HasPrefix(key, "patch.webhook.admission.k8s.io/"):
			delete(annotations, key)
		case level == levelMetadata && key == "pod-security.kubernetes.io/audit-violations":
			annotations[key], _, _ = strings.Cut(value, ": ") // the details follow the standard's name
		case level != levelRequestResponse && key == "validation.policy.admission.k8s.io/validation_failure":
			decoded, _ := jsonx.Decode([]byte(value))
			failures, _ := decoded.([]any)
			for _, failure := range failures {
				fields, _ := failure.(kind.Object)
				delete(fields, "message")
			}
			annotations[key] = string(jsonx.Append(nil, failures))
		}
	}
}
