package storage

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

func TestReplicasActAsOne(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	// The range is small, so that random addresses collide.
	flags := []string{cluster.Flag(), "--service-cluster-ip-range=10.0.0.0/26"}
	a := serve(t, flags...)
	key := filepath.Join(a.Dir, "sa.key")
	b := serve(t, append(flags, "--service-account-key-file="+key, "--service-account-signing-key-file="+key)...)
	for name, test := range map[string]func(t *testing.T, a, b *server){
		"a write is read at once": readAfterWrite, "watches and pages move": watchesAndPages, "definitions": definitions,
		"roles and tokens": rolesAndTokens, "quotas": quotas, "cluster IPs": clusterIPs, "controllers": controllers,
	} {
		t.Run(name, func(t *testing.T) { test(t, &server{a.Server, t, a.client}, &server{b.Server, t, b.client}) })
	}
}

func readAfterWrite(t *testing.T, a, b *server) {
	for i := range 50 {
		name := fmt.Sprint("read-", i)
		if written, read := a.create(name), b.get(configMaps+"/"+name); read.Metadata != written.Metadata {
			t.Fatalf("wrote %+v, read %+v", written.Metadata, read.Metadata)
		}
		b.do(workload.Delete(configMaps+"/"+name), http.StatusOK)
		a.do(workload.Get(configMaps+"/"+name), http.StatusNotFound)
		a, b = b, a
	}
}

func watchesAndPages(t *testing.T, a, b *server) {
	for i := range 4 {
		a.create(fmt.Sprint("page-", i))
	}
	whole, first := a.get(configMaps), a.get(configMaps+"?limit=2")
	a.create("page-later")
	rest := b.get(configMaps + "?continue=" + url.QueryEscape(first.Metadata.Continue))
	if got := len(first.Items) + len(rest.Items); got != len(whole.Items) || rest.Metadata.ResourceVersion != first.Metadata.ResourceVersion {
		t.Errorf("the pages have %d items at %s, want %d at %s", got, rest.Metadata.ResourceVersion, len(whole.Items), first.Metadata.ResourceVersion)
	}
	b.create("page-last")
	added := b.watch(whole.Metadata.ResourceVersion, 1)[0].Object.Metadata
	if next := a.watch(added.ResourceVersion, 1)[0].Object.Metadata; added.Name != "page-later" || next.Name != "page-last" {
		t.Errorf("the watch got %q and then %q", added.Name, next.Name)
	}
}

func definitions(t *testing.T, a, b *server) {
	must(t, workload.CreateCRD(t.Context(), a.client))
	b.do(workload.Post(workload.Widgets, workload.Widget("a", 0, "")), http.StatusCreated)
	a.get(workload.Widgets + "/a")
	b.do(workload.Delete(workload.WidgetCRD), http.StatusOK)
	a.eventually(workload.Get(workload.Widgets), http.StatusNotFound)
}

// as returns the code with which a bearer token's list of ConfigMaps is answered.
func (s *server) as(token string) int {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.URL+configMaps, nil)
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	answer, err := s.client.Transport.RoundTrip(request)
	must(s.t, err)
	must(s.t, answer.Body.Close())
	return answer.StatusCode
}

func rolesAndTokens(t *testing.T, a, b *server) {
	const accounts, rbac = "/api/v1/namespaces/default/serviceaccounts", "/apis/rbac.authorization.k8s.io/v1/namespaces/default/"
	a.post(accounts, `{"metadata":{"name":"robot"}}`)
	var issued struct{ Token string }
	must(t, json.Unmarshal(a.post(accounts+"/robot/token", `{"spec":{}}`).Status, &issued))
	unbound := b.as(issued.Token)
	b.post(rbac+"roles", `{"metadata":{"name":"reader"},"rules":[{"apiGroups":[""],"resources":["configmaps"],"verbs":["list"]}]}`)
	a.post(rbac+"rolebindings", `{"metadata":{"name":"reader"},"roleRef":{"kind":"Role","name":"reader"},
		"subjects":[{"kind":"ServiceAccount","name":"robot"}]}`)
	bound := b.as(issued.Token)
	a.do(workload.Delete(accounts+"/robot"), http.StatusOK)
	b.do(workload.Get(accounts+"/robot"), http.StatusNotFound)
	if deleted := b.as(issued.Token); unbound != http.StatusForbidden || bound != http.StatusOK || deleted != http.StatusUnauthorized {
		t.Errorf("the token got %d unbound, %d bound and %d deleted", unbound, bound, deleted)
	}
}

// race sends creates to both replicas at once. Each must succeed, or be refused with one of the codes.
func race(t *testing.T, a, b *server, count int, path, body string, refusals ...int) (created int) {
	var successes atomic.Int64
	must(t, workload.Parallel(t.Context(), count, func(ctx context.Context, i int) error {
		client := workload.NewClient([]*server{a, b}[i%2].Server)
		defer client.Close()
		_, err := client.Do(ctx, workload.Post(path, fmt.Appendf(nil, body, i)), http.StatusCreated)
		if err == nil {
			successes.Add(1)
		} else if slices.Contains(refusals, workload.Code(err)) {
			return nil
		}
		return err
	}))
	return int(successes.Load())
}

func quotas(t *testing.T, a, b *server) {
	const namespace = "/api/v1/namespaces/limited"
	a.post("/api/v1/namespaces", `{"metadata":{"name":"limited"}}`)
	b.post(namespace+"/resourcequotas", `{"metadata":{"name":"few"},"spec":{"hard":{"secrets":"5"}}}`)
	a.eventually(workload.Post(namespace+"/secrets", []byte(`{"metadata":{"name":"first"}}`)), http.StatusCreated)
	created := race(t, a, b, 20, namespace+"/secrets", `{"metadata":{"name":"s%d"}}`, http.StatusForbidden)
	if stored := len(b.get(namespace + "/secrets").Items); created != 4 || stored != 5 {
		t.Errorf("%d more were created and %d are stored, want 4 and 5", created, stored)
	}
}

func clusterIPs(t *testing.T, a, b *server) {
	const services = "/api/v1/namespaces/default/services"
	created := race(t, a, b, 30, services, `{"metadata":{"name":"s%d"},"spec":{"ports":[{"port":80}]}}`)
	addresses := map[string]bool{}
	for _, service := range a.get(services).Items {
		if addresses[service.Spec.ClusterIP] {
			t.Errorf("%s was given out twice", service.Spec.ClusterIP)
		}
		addresses[service.Spec.ClusterIP] = true
	}
	if len(addresses) < created {
		t.Errorf("%d services have %d addresses", created, len(addresses))
	}
}

func controllers(_ *testing.T, a, b *server) {
	const secrets = "/api/v1/namespaces/default/secrets"
	owner := a.post(secrets, `{"metadata":{"name":"owner"}}`)
	b.post(secrets, `{"metadata":{"name":"owned","ownerReferences":[{"apiVersion":"v1","kind":"Secret","name":"owner","uid":%q}]}}`, owner.Metadata.UID)
	a.get(secrets + "/owned")
	b.do(workload.Delete(secrets+"/owner"), http.StatusOK)
	a.eventually(workload.Get(secrets+"/owned"), http.StatusNotFound)
}
