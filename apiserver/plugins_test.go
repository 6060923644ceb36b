package apiserver_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPodsGetTheirServiceAccount(t *testing.T) {
	c := boot(t, withWorkloads(),
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: quiet}, automountServiceAccountToken: false, imagePullSecrets: [{name: registry}]}`,
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: strict, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}, secrets: [{name: own}]}`)
	const secret = "serviceAccountName: strict, volumes: [{name: v, secret: {secretName: %s}}]"
	for _, tc := range []struct {
		container, spec string
		code            int
		token           bool
		want            string
	}{
		{"", "", 201, true, `"serviceAccountName":"default"`},
		{"", "automountServiceAccountToken: false", 201, false, ""},
		{"", "serviceAccountName: quiet", 201, false, `"imagePullSecrets":[{"name":"registry"}]`},
		{"", "serviceAccountName: quiet, automountServiceAccountToken: true", 201, true, ""},
		{"volumeMounts: [{name: v, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]", "volumes: [{name: v}]", 201, false, ""},
		{"", "serviceAccountName: absent", 403, false, "error looking up service account default/absent"},
		{"", fmt.Sprintf(secret, "own"), 201, true, ""},
		{"", fmt.Sprintf(secret, "other"), 403, false, "does not reference that secret"},
	} {
		a := c.want(tc.code, "POST", inDefault+"pods?dryRun=All", pod("p", tc.container, tc.spec))
		contains(t, a.text, tc.want)
		if strings.Contains(a.text, "kube-api-access-") != tc.token {
			t.Errorf("%s: got %s, want a token: %v", tc.spec, a.text, tc.token)
		}
	}
	c.want(201, "POST", inDefault+"pods", pod("p", "", "serviceAccountName: strict"))
	for name, code := range map[string]int{"own": 200, "other": 403} {
		debugged := pod("p", "", "serviceAccountName: strict, ephemeralContainers: [{name: d, image: d, envFrom: [{secretRef: {name: "+name+"}}]}]")
		c.want(code, "PUT", inDefault+"pods/p/ephemeralcontainers?dryRun=All", debugged)
	}
	c.want(201, "POST", "/api/v1/namespaces", named("new"))
	c.want(201, "POST", "/api/v1/namespaces/new/pods", pod("p", "", ""))
}

func claim(name, spec string) string {
	return "{metadata: {name: " + name + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, " + spec + "}}"
}

func TestTheNewestDefaultClassIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, withWorkloads())
		for _, name := range []string{"older", "younger", "unmarked"} {
			time.Sleep(time.Second)
			meta := fmt.Sprintf(`metadata: {name: %s, annotations: {storageclass.kubernetes.io/is-default-class: "%v", ingressclass.kubernetes.io/is-default-class: "%[2]v"}}`, name, name != "unmarked")
			c.want(201, "POST", "/apis/storage.k8s.io/v1/storageclasses", "{provisioner: example.com/a, "+meta+"}")
			c.want(201, "POST", "/apis/networking.k8s.io/v1/ingressclasses", "{spec: {controller: example.com/a}, "+meta+"}")
		}
		contains(t, c.want(201, "POST", inDefault+"persistentvolumeclaims", claim("a", "")).text, `"storageClassName":"younger"`, "kubernetes.io/pvc-protection")
		contains(t, c.want(201, "POST", inDefault+"persistentvolumeclaims", claim("b", `storageClassName: ""`)).text, `"storageClassName":""`)
		contains(t, c.want(201, "POST", "/apis/networking.k8s.io/v1/namespaces/default/ingresses",
			"{metadata: {name: a}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}").text, `"ingressClassName":"younger"`)
	})
}

func TestAClaimGrowsOnlyIfItsClassAndItsQuotaAllow(t *testing.T) {
	c := boot(t, withWorkloads(), quotaOf("{hard: {requests.storage: 4Gi}}"))
	for name, code := range map[string]int{"true": 200, "false": 403} {
		path := inDefault + "persistentvolumeclaims/c-" + name
		c.want(201, "POST", "/apis/storage.k8s.io/v1/storageclasses", "{metadata: {name: c-"+name+"}, provisioner: example.com/a, allowVolumeExpansion: "+name+"}")
		c.want(201, "POST", inDefault+"persistentvolumeclaims", claim("c-"+name, "storageClassName: c-"+name))
		c.want(200, "PATCH", path+"/status", "{status: {phase: Bound}}")
		c.want(code, "PATCH", path, "{spec: {resources: {requests: {storage: 2Gi}}}}")
	}
	contains(t, c.want(403, "PATCH", inDefault+"persistentvolumeclaims/c-true", "{spec: {resources: {requests: {storage: 4Gi}}}}").text, "requested: requests.storage=2Gi")
}

func TestAlwaysPullImages(t *testing.T) {
	before := boot(t, withWorkloads())
	contains(t, before.want(201, "POST", inDefault+"pods", pod("old", "", "")).text, `"imagePullPolicy":"IfNotPresent"`)
	config := withWorkloads("AlwaysPullImages")
	config.Snapshot = before.Snapshot()
	c := boot(t, config)
	if text := c.want(201, "POST", inDefault+"pods", pod("new", "imagePullPolicy: Never", "initContainers: [{name: i, image: app:1}]")).text; strings.Count(text, `"imagePullPolicy":"Always"`) != 2 {
		t.Errorf("got %s, want both containers to pull always", text)
	}
	contains(t, c.want(200, "PATCH", inDefault+"pods/old", "{metadata: {labels: {a: b}}}").text, `"imagePullPolicy":"IfNotPresent"`)
}
