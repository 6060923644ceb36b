package crd_test

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
)

// install posts a definition of some fields straight to the handler.
func install(b *testing.B, s *apiserver.Server, token string, n, fields int) {
	properties := make([]string, fields)
	for i := range properties {
		properties[i] = fmt.Sprintf(`"field%d":{"type":"string","maxLength":64,"description":"A field that stands for those of a real kind."}`, i)
	}
	body := fmt.Appendf(nil, `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"kinds%[1]d.example.com"},
		"spec":{"group":"example.com","scope":"Namespaced","names":{"plural":"kinds%[1]d","kind":"Kind%[1]d"},"versions":[{"name":"v1","served":true,"storage":true,
		"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-validations":[{"rule":"has(self.field0)"}],"properties":{%s}}}}]}}`, n, strings.Join(properties, ","))
	request, reply := httptest.NewRequest("POST", crds, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	s.ServeHTTP(reply, request)
	if reply.Code != 201 {
		b.Fatal(reply.Body)
	}
}

// BenchmarkInstall times one more definition, in a fresh fork of a server that has some already.
func BenchmarkInstall(b *testing.B) {
	for _, size := range []struct{ present, fields int }{{0, 10}, {0, 1000}, {500, 10}, {500, 1000}} {
		b.Run(fmt.Sprintf("present=%d/fields=%d", size.present, size.fields), func(b *testing.B) {
			base := start(b, apiserver.Config{})
			for n := range size.present {
				install(b, base.Server.Server, base.RESTConfig().BearerToken, n, size.fields)
			}
			snapshot := base.Snapshot()
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				s, err := apiserver.New(apiserver.Config{Snapshot: snapshot})
				if err != nil {
					b.Fatal(err)
				}
				token := s.RESTConfig().BearerToken
				b.StartTimer()
				install(b, s, token, size.present, size.fields)
				b.StopTimer()
				_ = s.Close()
				b.StartTimer()
			}
		})
	}
}
