package core

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func secrets() kind.Kind {
	return kind.Kind{
		Name: "Secret", Plural: "secrets", Namespaced: true,
		Versions: v1("v1", "Secret", kind.Version{
			Columns: []kind.Column{textColumn("Type", "What the secret holds.", "type"), dataColumn(), table.Age()},
			Fields:  []kind.Field{{Name: "type"}},
		}),
		UnconditionalUpdate: true, NoGeneration: true,
		Default:  defaultSecret,
		Validate: validateSecret,
	}
}

func defaultSecret(_ context.Context, r *kind.Request) {
	if jsonx.String(r.Object, "type") == "" {
		r.Object["type"] = "Opaque"
	}
	for key, v := range jsonx.Map(r.Object, "stringData") {
		s, _ := v.(string)
		jsonx.Set(r.Object, base64.StdEncoding.EncodeToString([]byte(s)), "data", key)
	}
	delete(r.Object, "stringData")
}

func validateSecret(ctx context.Context, r *kind.Request) field.ErrorList {
	var errs field.ErrorList
	secretType, data := jsonx.String(r.Object, "type"), jsonx.Map(r.Object, "data")
	if r.OldObject != nil && secretType != jsonx.String(r.OldObject, "type") {
		errs = append(errs, field.Invalid(field.NewPath("type"), secretType, "field is immutable"))
	}
	errs = append(errs, validateFrozen(r, "data")...)
	errs = append(errs, repeatMetadataErrors(ctx, r)...)
	errs = append(errs, validateKeys("data", data)...)
	if decodedSize(data) > maxDataSize {
		errs = append(errs, field.TooLong(field.NewPath("data"), "", maxDataSize))
	}
	errs = append(errs, validateContent(secretType, r.Object)...)
	if len(errs) == 0 && secretType == "kubernetes.io/tls" {
		if _, err := tls.X509KeyPair(decoded(data, "tls.crt"), decoded(data, "tls.key")); err != nil {
			r.Warnings = append(r.Warnings, err.Error())
		}
	}
	return errs
}

// validateContent checks that a secret holds what its type promises.
func validateContent(secretType string, secret kind.Object) field.ErrorList {
	data := jsonx.Map(secret, "data")
	switch secretType {
	case "kubernetes.io/service-account-token":
		const key = "kubernetes.io/service-account.name"
		if jsonx.String(secret, "metadata", "annotations", key) == "" {
			return field.ErrorList{field.Required(field.NewPath("metadata", "annotations").Key(key), "")}
		}
	case "kubernetes.io/dockercfg":
		return requireJSON(data, ".dockercfg")
	case "kubernetes.io/dockerconfigjson":
		return requireJSON(data, ".dockerconfigjson")
	case "kubernetes.io/basic-auth":
		if errs := requireKeys(data, "username", "password"); len(errs) == 2 { // either will do
			return errs
		}
	case "kubernetes.io/ssh-auth":
		if jsonx.String(data, "ssh-privatekey") == "" {
			return requireKeys(nil, "ssh-privatekey")
		}
	case "kubernetes.io/tls":
		return requireKeys(data, "tls.crt", "tls.key")
	}
	return nil
}

func requireKeys(data map[string]any, keys ...string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range keys {
		if _, ok := data[key]; !ok {
			errs = append(errs, field.Required(field.NewPath("data").Key(key), ""))
		}
	}
	return errs
}

func requireJSON(data map[string]any, key string) field.ErrorList {
	if errs := requireKeys(data, key); errs != nil {
		return errs
	}
	if err := json.Unmarshal(decoded(data, key), &map[string]any{}); err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("data").Key(key), "<secret contents redacted>", err.Error())}
	}
	return nil
}

func decoded(data map[string]any, key string) []byte {
	value, _ := base64.StdEncoding.DecodeString(jsonx.String(data, key)) // the codec has checked it
	return value
}
