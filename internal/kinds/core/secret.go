package core

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func secrets() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "Secret", Plural: "secrets", Namespaced: true, UnconditionalUpdate: true, NoGeneration: true,
		Traits: traits.Traits{NullBytesIn: "data", ValidatesEmpty: "data"},
	}, kind.Version{
		Columns: []kind.Column{table.About("What the secret holds.", table.Text("Type", "", "type")), dataColumn(), table.Age()},
		Fields:  []kind.Field{{Name: "type"}},
	}, declare.Rules{Default: defaultSecret, Validate: validateSecret, Warn: warnKeyPair, Repeats: declare.Repeats{Metadata: 1}})
}

func defaultSecret(o kind.Object) {
	declare.FillZero(o, "type", "Opaque")
	for key, v := range jsonx.Map(o, "stringData") {
		s, _ := v.(string)
		jsonx.Set(o, base64.StdEncoding.EncodeToString([]byte(s)), "data", key)
	}
	delete(o, "stringData")
}

func validateSecret(o, old rule.Value) {
	if old.Set() {
		o.Immutable(old, "type")
	}
	validateFrozen(o, old, "immutable", "data")
	data := o.At("data")
	data.EachKey(configKey)
	if decodedSize(data.Map()) > maxDataSize {
		data.TooLong(maxDataSize)
	}
	switch o.At("type").Str() {
	case "kubernetes.io/service-account-token":
		o.At("metadata", "annotations").Entry("kubernetes.io/service-account.name").Need()
	case "kubernetes.io/dockercfg":
		requireJSON(data.Entry(".dockercfg"))
	case "kubernetes.io/dockerconfigjson":
		requireJSON(data.Entry(".dockerconfigjson"))
	case "kubernetes.io/basic-auth":
		if !data.Has("username") && !data.Has("password") {
			data.Entry("username").Required("")
			data.Entry("password").Required("")
		}
	case "kubernetes.io/ssh-auth":
		data.Entry("ssh-privatekey").Need()
	case "kubernetes.io/tls":
		data.Entry("tls.crt").Exists("")
		data.Entry("tls.key").Exists("")
	}
}

func requireJSON(entry rule.Value) {
	if !entry.Exists("") {
		return
	}
	if err := json.Unmarshal(entry.Bytes(), &map[string]any{}); err != nil {
		entry.With("<secret contents redacted>").Invalid(err.Error())
	}
}

func warnKeyPair(o, _ rule.Value) {
	if !o.At("type").Is("kubernetes.io/tls") {
		return
	}
	if _, err := tls.X509KeyPair(o.At("data", "tls.crt").Bytes(), o.At("data", "tls.key").Bytes()); err != nil {
		o.Note("%s", err)
	}
}
