package engine

import (
	"encoding/base64"
	"testing"
)

func FuzzContinueToken(f *testing.F) {
	for _, text := range []string{`{"v":"coracle/v1","rv":7,"namespace":"a","name":"b"}`, `{"v":"coracle/v1","rv":-1,"name":"\ud800"}`, `{"v":"meta.k8s.io/v1"}`, `null`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range []string{text, base64.RawURLEncoding.EncodeToString([]byte(text))} {
			p, err := parsePosition(token)
			if err != nil {
				continue
			}
			if again, err := parsePosition(p.token()); err != nil || again != p || p.Name == "" || p.Revision == 0 {
				t.Fatalf("%q gives %+v, and that gives %+v, %v", token, p, again, err)
			}
		}
	})
}
