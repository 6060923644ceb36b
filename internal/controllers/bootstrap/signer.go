package bootstrap

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/bootstraptoken"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const signaturePrefix = "jws-kubeconfig-"

func clusterInfo() storage.Key {
	return storage.Key{Resource: "configmaps", Namespace: "kube-public", Name: "cluster-info"}
}

// A signer keeps in cluster-info one signature of its kubeconfig for each token that may sign. It does not create the ConfigMap.
type signer struct{ control.Env }

func (signer) Reset(_ *store.Snapshot, q *control.Queue) {
	q.Follow(clusterInfo().Resource)
	q.Add(clusterInfo())
}

func (signer) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key == clusterInfo() || key.Resource == secrets && key.Namespace == tokenNamespace {
		q.Add(clusterInfo())
	}
}

func (c signer) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	stored := s.Get(key)
	if stored == nil {
		return nil
	}
	object, _ := jsonx.DecodeObject(stored.Data) // what cannot be read has no kubeconfig
	data := jsonx.Map(object, "data")
	kubeconfig, ok := data["kubeconfig"].(string)
	if !ok {
		return nil
	}
	want := maps.Clone(data)
	maps.DeleteFunc(want, func(name string, _ any) bool { return strings.HasPrefix(name, signaturePrefix) })
	var firstEnd time.Time
	for e := range s.Range(secrets, tokenNamespace, storage.Key{}) {
		t, ok := bootstraptoken.In(e.Data)
		end, expires := t.End()
		if !ok || !t.Usable(e.Key.Name, "signing", c.Source.Now()) {
			continue
		}
		want[signaturePrefix+t.Value("token-id")] = sign(t, kubeconfig)
		if expires && (firstEnd.IsZero() || end.Before(firstEnd)) {
			firstEnd = end
			c.PlanAt(q, key, end)
		}
	}
	if maps.Equal(want, data) {
		return nil
	}
	return c.Edit(stored, func(object kind.Object) { object["data"] = want })
}

// sign returns a JWS without its payload. Clients compare the text, so the header has one spelling.
// The JOSE library cannot make it: it refuses a key as short as a token's secret.
func sign(t bootstraptoken.Token, payload string) string {
	encode := base64.RawURLEncoding.EncodeToString
	header := encode([]byte(`{"alg":"HS256","kid":"` + t.Value("token-id") + `"}`))
	mac := hmac.New(sha256.New, []byte(t.Value("token-secret")))
	mac.Write([]byte(header + "." + encode([]byte(payload))))
	return header + ".." + encode(mac.Sum(nil))
}
