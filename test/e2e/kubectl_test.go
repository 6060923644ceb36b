//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func TestKubectl(t *testing.T) {
	launch.Reference(t)
	coracle := launch.Build(t)
	for name, script := range map[string]func(*cluster){
		"custom kinds":              kubectlCustomKinds,
		"objects survive a kill":    kubectlAfterAKill,
		"built-in kinds":            kubectlBuiltInKinds,
		"apply both ways":           kubectlApply,
		"proxy":                     kubectlProxy,
		"roles and tokens":          kubectlRoles,
		"a user with a certificate": kubectlCertificate,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script(startCluster(t, coracle))
		})
	}
}

func installBoats(c *cluster) {
	c.ok("kubectl apply -f testdata/boats-crd.yaml", "boats.example.com created")
	c.ok("kubectl wait --for=condition=Established crd/boats.example.com", "condition met")
	c.ok("kubectl apply -f testdata/boats.yaml", "boat.example.com/ark created", "boat.example.com/dory created")
}

func kubectlCustomKinds(c *cluster) {
	installBoats(c)
	c.ok("kubectl apply -f testdata/boats.yaml", "ark unchanged")
	c.ok("kubectl api-resources --api-group=example.com", `^boats +bo +example.com/v1 +true +Boat$`)
	c.ok("kubectl get bo", `^NAME +HULL +OARS$`, `^ark +wood +4$`, `^dory +hide +2$`)
	c.ok("kubectl get fleet --field-selector=spec.hull=hide -o name", `\Aboat.example.com/dory\n\z`)
	c.ok("kubectl get boats --chunk-size=1 -o name", `/ark\n.*/dory$`)
	c.ok("kubectl explain boats.spec.hull", "What the hull is made of", "wood")

	const boat = "{apiVersion: example.com/v1, kind: Boat, metadata: {name: bad}, spec: %s}"
	for spec, want := range map[string]string{
		"{hull: stone}": `spec.hull: Unsupported value: "stone"`,
		"{oars: 3}":     "oars come in pairs",
		"{sails: 1}":    `unknown field "spec.sails"`,
	} {
		c.write("bad.yaml", fmt.Sprintf(boat, spec))
		c.fails("kubectl apply -f ~/bad.yaml", want)
	}

	watch := c.background("kubectl get boats -w --output-watch-events")
	watch(`^ADDED +dory`)
	c.ok("kubectl label boat ark river=severn", "labeled")
	c.ok("kubectl get boats -l river=severn -o name", `\Aboat.example.com/ark\n\z`)
	c.ok(`kubectl patch boat ark --type=merge -p {"spec":{"oars":6}}`, "ark patched$")
	c.ok(`kubectl patch boat ark --type=json -p [{"op":"replace","path":"/spec/hull","value":"hide"}]`, "ark patched$")
	c.ok("kubectl scale boat ark --replicas=8", "scaled")
	c.ok(`kubectl patch boat ark --subresource=status --type=merge -p {"status":{"oars":8}}`, "ark patched$")
	c.ok("kubectl wait --for=jsonpath={.status.oars}=8 boat/ark", "condition met")
	c.ok("kubectl describe boat ark", `river=severn`, `Oars: +8`, `^Events: +<none>`)
	c.ok("kubectl delete boat dory", "deleted")
	watch(`^MODIFIED +ark +wood +6$`, `^MODIFIED +ark +hide +8$`, `^DELETED +dory`)
	c.fails("kubectl get boat dory", "NotFound")
	c.ok("kubectl delete -f testdata/boats-crd.yaml", "deleted")
	c.fails("kubectl get --raw /apis/example.com/v1/boats", "NotFound")
}

func kubectlAfterAKill(c *cluster) {
	installBoats(c)
	c.ok("kubectl create secret generic key --from-literal=a=b")
	c.ok("kubectl create service nodeport web --tcp=80")
	c.ok("kubectl delete boat dory")
	const everything = "kubectl get crds,boats,secrets,services -o yaml --show-managed-fields"
	before := c.ok(everything, "name: ark", "name: key", "name: web")
	c.server.Kill()
	c.check(c.server.Restart())
	if after := c.ok(everything); after != before {
		c.t.Errorf("before the kill:\n%s\nafter it:\n%s", before, after)
	}
	c.ok("kubectl apply -f testdata/boats.yaml", "ark unchanged", "dory created")
}

func kubectlBuiltInKinds(c *cluster) {
	c.ok("kubectl version", `Server Version: v1\.34\.`)
	c.ok("kubectl create namespace shop", "namespace/shop created")
	c.ok("kubectl -n shop create secret generic key --from-literal=word=open", "secret/key created")
	c.ok("kubectl -n shop get secret key -o jsonpath={.type}:{.data.word}", "^Opaque:b3Blbg==$")
	c.ok("kubectl -n shop create deployment web --image=web:1 --port=80", "deployment.apps/web created")
	c.fails("kubectl -n shop create deployment web --image=web:1", "already exists")
	c.ok("kubectl -n shop expose deployment web", "service/web exposed")
	c.ok("kubectl -n shop run one --image=one", "pod/one created")
	c.ok("kubectl -n shop scale deployment web --replicas=3", "scaled")
	c.ok("kubectl -n shop set image deployment/web web=web:2", "image updated")
	c.ok("kubectl -n shop get all", `^pod/one +0/1 +Pending`, `^service/web +ClusterIP +10\.0\.\S+ +<none> +80/TCP`, `^deployment.apps/web +0/3 +0 +0`)
	c.ok("kubectl explain deployment.spec.replicas", "FIELD: replicas <integer>", "desired pods")

	c.write("event.yaml", fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e}, type: Normal, reason: Painted, message: in blue,
  involvedObject: {kind: Deployment, namespace: shop, name: web, uid: %s}}`, c.ok("kubectl -n shop get deployment web -o jsonpath={.metadata.uid}")))
	c.ok("kubectl -n shop create -f ~/event.yaml")
	c.ok("kubectl -n shop describe deployment web", `^Replicas: +3 desired`, `Image: +web:2`, `25% max unavailable`, `Normal +Painted .* in blue`)
	c.ok("kubectl -n shop describe pod/one service/web secret/key namespace/shop", `^QoS Class: +BestEffort`, `^word: +4 bytes`, `^Status: +Active`)

	c.ok("kubectl delete namespace shop", "deleted")
	c.ok("kubectl -n shop get all,secrets", "No resources found")
}

func kubectlApply(c *cluster) {
	deployment := func(replicas int, env string) {
		c.write("web.yaml", fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d,
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, env: [%s]}]}}}}`, replicas, env))
	}
	const state = "kubectl get deployment web -o jsonpath={.spec.replicas}:{..env[*].name}"
	deployment(1, "{name: A}, {name: B}")
	c.ok("kubectl apply -f ~/web.yaml", "web created")
	c.ok("kubectl apply -f ~/web.yaml", "web unchanged")
	c.ok("kubectl diff -f ~/web.yaml", `\A\z`)
	c.ok("kubectl set env deployment/web OTHER=1")
	deployment(2, "{name: A}")
	c.fails("kubectl diff -f ~/web.yaml", `^- +replicas: 1$`, `^\+ +replicas: 2$`, `^- +- name: B$`)
	c.ok(state, "^1:A B OTHER$")
	c.ok("kubectl apply -f ~/web.yaml", "web configured")
	c.ok(state, "^2:A OTHER$")

	deployment(3, "{name: C}") // the hand-over takes A with it, and raises no conflict
	c.ok("kubectl apply --server-side -f ~/web.yaml", "serverside-applied")
	c.ok(state, "^3:(C OTHER|OTHER C)$")
	c.ok("kubectl scale deployment web --replicas=5")
	c.fails("kubectl apply --server-side --field-manager=ci -f ~/web.yaml", `conflict with "kubectl" with subresource "scale"`, `\.spec\.replicas`)
	c.fails("kubectl diff --server-side --force-conflicts -f ~/web.yaml", `^\+ +replicas: 3$`)
	c.ok("kubectl apply --server-side --force-conflicts -f ~/web.yaml", "serverside-applied")
	c.ok(state, "^3:")

	deployment(4, "{name: D}") // and back
	c.ok("kubectl apply -f ~/web.yaml", "web configured")
	c.ok(state, "^4:(D OTHER|OTHER D)$")
}

func kubectlProxy(c *cluster) {
	const address = `127\.0\.0\.1:\d+`
	said := c.background("kubectl proxy --address=127.0.0.1 --port=0")("serve on " + address + "\n")
	url := "http://" + regexp.MustCompile(address).FindString(said) + "/api/v1/namespaces/default/configmaps"
	reply, err := http.Post(url, "application/json", strings.NewReader(`{"metadata":{"name":"proxied"}}`))
	c.check(err)
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusCreated {
		c.t.Fatalf("POST %s: %s %s", url, reply.Status, body)
	}
	c.ok("kubectl get configmap proxied")
}

func kubectlRoles(c *cluster) {
	c.ok("kubectl auth whoami", `^Username +admin$`, `system:masters`)
	c.ok("kubectl auth whoami --as=carol --as-group=crew", `^Username +carol$`, `\[crew system:authenticated\]`)
	c.ok("kubectl auth can-i * *", "^yes$")
	c.fails("kubectl auth can-i list pods --as=carol", "^no$")
	c.fails("kubectl get pods --as=carol", `User "carol" cannot list resource "pods"`)
	c.ok("kubectl create role reader --verb=get,list --resource=pods")
	c.ok("kubectl create rolebinding reader --role=reader --user=carol --serviceaccount=default:robot")
	c.ok("kubectl auth can-i list pods --as=carol", "^yes$")
	c.ok("kubectl auth can-i --list --as=carol", `^pods +\[\] +\[\] +\[get list\]`)
	c.ok("kubectl get pods --as=carol", "No resources found")
	c.fails("kubectl get pods --as=carol -n kube-system", "Forbidden")
	c.fails("kubectl get pods --token=alice --as=carol", `User "alice" cannot impersonate`)

	c.ok("kubectl create serviceaccount robot")
	token := " --token=" + c.ok("kubectl create token robot --duration=1h")
	c.ok("kubectl auth whoami"+token, `^Username +system:serviceaccount:default:robot$`)
	c.ok("kubectl get pods"+token, "No resources found")
	c.fails("kubectl get secrets"+token, "Forbidden")
	c.fails("kubectl get pods --token="+c.ok("kubectl create token robot --audience=elsewhere"), "must be logged in")
	c.ok("kubectl delete serviceaccount robot")
	c.soon("kubectl get pods"+token, "must be logged in")
}

func kubectlCertificate(c *cluster) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	c.check(err)
	request, err := x509.CreateCertificateRequest(rand.Reader,
		&x509.CertificateRequest{Subject: pkix.Name{CommonName: "dana", Organization: []string{"crew"}}}, key)
	c.check(err)
	c.write("csr.yaml", fmt.Sprintf(`{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: dana},
  spec: {signerName: kubernetes.io/kube-apiserver-client, usages: [client auth], request: %q}}`,
		base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}))))
	c.ok("kubectl apply -f ~/csr.yaml")
	c.ok("kubectl get csr dana", "admin .* Pending$")
	c.ok("kubectl certificate approve dana", "approved")
	c.soon("kubectl get csr dana", "Approved,Issued$")

	der, err := x509.MarshalPKCS8PrivateKey(key)
	c.check(err)
	c.write("dana.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	c.write("dana.crt", c.ok("kubectl get csr dana -o go-template={{.status.certificate|base64decode}}"))
	c.ok("kubectl config set-credentials dana --client-key=~/dana.key --client-certificate=~/dana.crt")
	c.ok("kubectl --user=dana auth whoami", `^Username +dana$`, `\[crew system:authenticated\]`)
	c.fails("kubectl --user=dana get configmaps", "Forbidden")
	c.ok("kubectl create clusterrolebinding crew --clusterrole=view --group=crew")
	c.ok("kubectl --user=dana get configmaps")
	c.fails("kubectl --user=dana get secrets", "Forbidden")
}
