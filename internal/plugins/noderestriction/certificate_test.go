package noderestriction_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"net/http"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/plugins"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestANodeRequestsCertificatesOnlyForItsPods(t *testing.T) {
	const core, requests = "/api/v1/namespaces/default/", "/apis/certificates.k8s.io/v1/namespaces/default/podcertificaterequests"
	config := apiserver.Config{EmulatedVersion: "1.37", Kinds: workloads.Kinds(workloads.Options{}), Parts: []kind.Part{plugins.NodeRestriction()}}
	config.Authorizers = append(config.Authorizers, plugins.NodeAuthorizer())
	s := servertest.Start(t, config)
	create := func(path, body string) string {
		return jsonx.String(s.Want(http.StatusCreated, "POST", path, body).Object(), "metadata", "uid")
	}
	pod := func(name, node string) string {
		return create(core+"pods", "{metadata: {name: "+name+"}, spec: {nodeName: "+node+", serviceAccountName: s, containers: [{name: c, image: i}], "+
			"volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: a.com/s, keyType: ED25519, credentialBundlePath: b}}]}}]}}")
	}
	stub, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	sound := kind.Object{
		"signerName": "a.com/s", "stubPKCS10Request": base64.StdEncoding.EncodeToString(stub),
		"nodeName": "one", "nodeUID": create("/api/v1/nodes", "metadata: {name: one}"),
		"serviceAccountName": "s", "serviceAccountUID": create(core+"serviceaccounts", "metadata: {name: s}"),
		"podName": "mine", "podUID": pod("mine", "one"),
	}
	node := s.As("system:node:one", "system:nodes")
	for _, tc := range []struct {
		change kind.Object
		want   int
	}{
		{kind.Object{"nodeName": "two"}, http.StatusForbidden},
		{kind.Object{"podName": "other", "podUID": pod("other", "two")}, http.StatusForbidden},
		{kind.Object{"serviceAccountName": "default"}, http.StatusForbidden},
		{kind.Object{"signerName": "a.com/other"}, http.StatusForbidden},
		{kind.Object{"nodeUID": "old"}, http.StatusInternalServerError},
		{kind.Object{"podUID": "old"}, http.StatusInternalServerError},
		{kind.Object{"serviceAccountUID": "old"}, http.StatusInternalServerError},
		{nil, http.StatusCreated},
	} {
		spec := maps.Clone(sound)
		maps.Copy(spec, tc.change)
		node.Want(tc.want, "POST", requests, string(jsonx.Append(nil, kind.Object{"metadata": kind.Object{"name": "r"}, "spec": spec})))
	}
	node.Want(http.StatusOK, "GET", requests+"/r", "")
	node.Want(http.StatusOK, "GET", requests+"?fieldSelector=spec.nodeName=one", "")
	node.Want(http.StatusForbidden, "GET", requests, "")
	s.As("system:node:two", "system:nodes").Want(http.StatusForbidden, "GET", requests+"/r", "")
}
