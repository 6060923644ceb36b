package engine_test

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

// Each test here holds one write at the door of the Backend, after every check has passed, and
// changes what the checks relied on. Only a guard or a precondition can then stop the write.

const (
	boats      = "/apis/example.com/v1/namespaces/default/boats"
	boatsCRD   = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.example.com"
	harbour    = "/api/v1/namespaces/harbour"
	inDefault  = "/api/v1/namespaces/default"
	configMaps = inDefault + "/configmaps"

	definitions = "customresourcedefinitions.apiextensions.k8s.io"

	newHarbour = `{apiVersion: v1, kind: Namespace, metadata: {name: harbour}}`
	boatCRD    = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: boats.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {plural: boats, kind: Boat}, versions: [{
    name: v1, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
    schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, properties: {size: {type: integer, minimum: 0}}},
      status: {type: object, properties: {size: {type: integer}}}}}}}]}}`
	noFinalizers = `{metadata: {finalizers: null}}`
)

// newBoat returns a Boat in YAML. More metadata may follow the name.
func newBoat(name, content string) string {
	return `{apiVersion: example.com/v1, kind: Boat, metadata: {name: ` + name + `}, ` + content + `}`
}

// A door is a Backend that can hold a write.
type door struct {
	storage.Backend
	next atomic.Pointer[hold]
}

type hold struct {
	resource, name    string
	arrived, released chan struct{}
}

func (d *door) Commit(ctx context.Context, w storage.Write) (int64, error) {
	h := d.next.Load()
	if h != nil && h.resource == w.Key.Resource && h.name == w.Key.Name && d.next.CompareAndSwap(h, nil) {
		close(h.arrived)
		select {
		case <-h.released:
		case <-ctx.Done():
		}
	}
	return d.Backend.Commit(ctx, w)
}

// A scene is a server behind a door, in a bubble.
type scene struct {
	*servertest.Server
	t    *testing.T
	door *door
}

func inScene(t *testing.T, test func(s scene), manifests ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d := &door{Backend: storage.NewMemory()}
		config := apiserver.Config{Storage: d, Kinds: workloads.Kinds(workloads.Options{}), DisablePlugins: []string{"ServiceAccount"}}
		s := scene{servertest.Start(t, config, manifests...), t, d}
		s.settle()
		test(s)
	})
}

// settle gives the controllers time to finish, and to try again.
func (scene) settle() { time.Sleep(5 * time.Second) }

// hold stops the next write to an object. The function that it returns waits for
// that write, runs meanwhile, and lets the write go on.
func (s scene) hold(resource, name string) (overtake func(meanwhile func())) {
	h := &hold{resource, name, make(chan struct{}), make(chan struct{})}
	s.door.next.Store(h)
	return func(meanwhile func()) {
		s.t.Helper()
		select {
		case <-h.arrived:
		case <-time.After(24 * time.Hour):
			s.t.Fatalf("nothing wrote to %s %s", resource, name)
		}
		meanwhile()
		close(h.released)
		s.settle()
	}
}

// start sends a request. The function that it returns checks the answer.
func (s scene) start(method, path, body string) (want func(code int, part string)) {
	var answer servertest.Answer
	var sending sync.WaitGroup
	sending.Go(func() { answer = s.Do(method, path, body) })
	return func(code int, part string) {
		s.t.Helper()
		sending.Wait()
		if answer.Code != code || !strings.Contains(answer.Text, part) {
			s.t.Errorf("%s %s: got %d %s, want %d with %q", method, path, answer.Code, answer.Text, code, part)
		}
	}
}

func (s scene) apply(manifests ...string) {
	s.t.Helper()
	if err := s.ApplyText(manifests...); err != nil {
		s.t.Fatal(err)
	}
}

// commitElsewhere stores an object with a new UID, as another replica would after deleting any that is at the path.
func (s scene) commitElsewhere(resource, path string, object map[string]any) {
	s.t.Helper()
	meta := jsonx.Map(object, "metadata")
	meta["uid"] = "successor-of-" + jsonx.String(meta, "uid")
	delete(meta, "resourceVersion")
	key := storage.Key{Resource: resource, Namespace: jsonx.String(meta, "namespace"), Name: jsonx.String(meta, "name")}
	revision, _ := strconv.ParseInt(jsonx.String(s.Do("GET", path, "").Object(), "metadata", "resourceVersion"), 10, 64) // zero if absent
	if _, err := s.door.Commit(s.t.Context(), storage.Write{Key: key, Revision: revision, Value: jsonx.AppendObject(nil, object)}); err != nil {
		s.t.Fatal(err)
	}
}

// takeElsewhere stores a new object as another replica would that takes something from what a scope shares.
func (s scene) takeElsewhere(scope, key storage.Key, object string) {
	s.t.Helper()
	guard := storage.Guard{Key: scope, Revision: math.MaxInt64, Mutual: true}
	if _, err := s.door.Commit(s.t.Context(), storage.Write{Key: key, Value: []byte(object), Guards: []storage.Guard{guard}}); err != nil {
		s.t.Fatal(err)
	}
}

// keeps returns a check that an object is not written from now on.
func (s scene) keeps(path string) (check func()) {
	s.t.Helper()
	before := s.Want(200, "GET", path, "").Text
	return func() {
		s.t.Helper()
		if after := s.Do("GET", path, "").Text; after != before {
			s.t.Errorf("%s went from %s\nto %s", path, before, after)
		}
	}
}

func TestANewObjectDoesNotOutliveItsNamespace(t *testing.T) {
	inScene(t, func(s scene) {
		overtake := s.hold("configmaps", "late")
		want := s.start("POST", harbour+"/configmaps", `{metadata: {name: late}}`)
		overtake(func() {
			s.Want(200, "DELETE", harbour, "")
			s.settle()
			s.Want(404, "GET", harbour, "")
		})
		want(404, `namespaces \"harbour\" not found`)
		s.apply(newHarbour)
		s.Want(404, "GET", harbour+"/configmaps/late", "")
	}, newHarbour)
}

func TestANewObjectDoesNotOutliveItsDefinition(t *testing.T) {
	inScene(t, func(s scene) {
		overtake := s.hold("boats.example.com", "late")
		want := s.start("POST", boats, newBoat("late", "spec: {}"))
		overtake(func() {
			s.Want(200, "DELETE", boatsCRD, "")
			s.settle()
			s.Want(404, "GET", boatsCRD, "")
		})
		want(404, "")
		s.apply(boatCRD)
		s.Want(404, "GET", boats+"/late", "")
	}, boatCRD)
}

func TestNothingIsWrittenUnderAReplacedSchema(t *testing.T) {
	for _, r := range []struct{ method, path, name string }{{"POST", boats, "new"}, {"PATCH", boats + "/old", "old"}} {
		inScene(t, func(s scene) {
			overtake := s.hold("boats.example.com", r.name)
			want := s.start(r.method, r.path, newBoat(r.name, "spec: {size: 2}"))
			overtake(func() { s.apply(strings.Replace(boatCRD, "minimum: 0", "minimum: 5", 1)) })
			want(422, "greater than or equal to 5")
		}, boatCRD, newBoat("old, namespace: default", "spec: {size: 9}"))
	}
}

func TestTwoServicesDoNotGetOneAddress(t *testing.T) {
	const service = `{metadata: {name: %s}, spec: {clusterIP: 10.0.0.9, ports: [{port: 80}]}}`
	inScene(t, func(s scene) {
		overtake := s.hold("services", "late")
		want := s.start("POST", inDefault+"/services", fmt.Sprintf(service, "late"))
		overtake(func() {
			s.Want(422, "POST", harbour+"/services", fmt.Sprintf(service, "local"))
			s.takeElsewhere(storage.Key{Resource: "services"}, storage.Key{Resource: "services", Namespace: "harbour", Name: "early"},
				`{"apiVersion":"v1","kind":"Service","metadata":{"name":"early","namespace":"harbour"},"spec":{"clusterIPs":["10.0.0.9"]}}`)
		})
		want(422, "already allocated")
	}, newHarbour)
}

func TestTwoCreatesDoNotShareTheRestOfAQuota(t *testing.T) {
	inScene(t, func(s scene) {
		overtake := s.hold("secrets", "late")
		want := s.start("POST", inDefault+"/secrets", `{metadata: {name: late}}`)
		overtake(func() {
			s.takeElsewhere(storage.Key{Resource: "secrets", Namespace: "default"}, storage.Key{Resource: "secrets", Namespace: "default", Name: "early"},
				`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"early","namespace":"default"}}`)
		})
		want(403, "exceeded quota")
	}, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: default}, spec: {hard: {secrets: "1"}}}`)
}

func TestTwoReplicasDoNotAcceptOneName(t *testing.T) {
	inScene(t, func(s scene) {
		// What another replica would commit: an established definition of the same kind.
		ships := strings.ReplaceAll(boatsCRD, "boats", "ships")
		s.apply(strings.ReplaceAll(boatCRD, "boats", "ships"))
		rival := s.Want(200, "GET", ships, "").Object()
		s.Want(200, "DELETE", ships, "")
		s.settle()

		create := s.hold(definitions, "boats.example.com")
		want := s.start("POST", strings.TrimSuffix(boatsCRD, "/boats.example.com"), boatCRD)
		var accept func(func())
		create(func() { accept = s.hold(definitions, "boats.example.com") })
		accept(func() { s.commitElsewhere(definitions, ships, rival) })
		want(201, "")
		if text := s.Want(200, "GET", boatsCRD, "").Text; !strings.Contains(text, "is already in use") {
			s.t.Errorf("both definitions have the kind: %s", text)
		}
	})
}

func TestTheCollectorSparesAnObjectThatHasLeftItsOwner(t *testing.T) {
	inScene(t, func(s scene) {
		s.Want(201, "POST", configMaps, `{metadata: {name: a}}`)
		uid := jsonx.String(s.Want(201, "POST", configMaps, `{metadata: {name: owner}}`).Object(), "metadata", "uid")
		s.Want(200, "PATCH", configMaps+"/a", `{metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "`+uid+`"}]}}`)
		overtake := s.hold("configmaps", "a")
		s.Want(200, "DELETE", configMaps+"/owner", "")
		overtake(func() { s.Want(200, "PATCH", configMaps+"/a", `{metadata: {ownerReferences: null}}`) })
		s.Want(200, "GET", configMaps+"/a", "")
	})
}

// holdSecond is hold for the write that follows the one that a request makes.
func (s scene) holdSecond(resource, name, method, path, body string, code int) (overtake func(meanwhile func())) {
	s.t.Helper()
	first := s.hold(resource, name)
	want := s.start(method, path, body)
	first(func() { overtake = s.hold(resource, name) })
	want(code, "")
	return overtake
}

func TestTheCollectorLeavesASuccessorItsFinalizer(t *testing.T) {
	const orphaning = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default, finalizers: [orphan]}}`
	inScene(t, func(s scene) {
		var check func()
		s.holdSecond("configmaps", "a", "DELETE", configMaps+"/a", "", 200)(func() {
			s.Want(200, "PATCH", configMaps+"/a", noFinalizers)
			s.apply(orphaning)
			check = s.keeps(configMaps + "/a")
		})
		check()
	}, orphaning)
}

// replaceHarbour lets the terminating namespace go at once, and makes another of its name.
func (s scene) replaceHarbour() {
	s.Want(200, "PUT", harbour+"/finalize", `{metadata: {name: harbour}, spec: {finalizers: []}}`)
	s.Do("DELETE", harbour, "")
	s.Want(404, "GET", harbour, "")
	s.apply(newHarbour)
}

func TestANamespacesDeletionSparesItsSuccessor(t *testing.T) {
	const content = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: harbour}}`
	inScene(t, func(s scene) {
		overtake := s.hold("configmaps", "a")
		s.Want(200, "DELETE", harbour, "")
		var checkNamespace, checkContent func()
		overtake(func() {
			s.Want(200, "DELETE", harbour+"/configmaps/a", "")
			s.replaceHarbour()
			s.apply(content)
			checkNamespace, checkContent = s.keeps(harbour), s.keeps(harbour+"/configmaps/a")
		})
		checkNamespace()
		checkContent()
	}, newHarbour, content)
}

func TestANamespacesDeletionDoesNotFinalizeItsSuccessor(t *testing.T) {
	inScene(t, func(s scene) {
		namespace := s.Want(200, "GET", harbour, "").Object()
		setConditions := s.holdSecond("namespaces", "harbour", "DELETE", harbour, "", 200)
		var finalize func(func())
		setConditions(func() { finalize = s.hold("namespaces", "harbour") })
		var check func()
		finalize(func() {
			s.commitElsewhere("namespaces", harbour, namespace)
			check = s.keeps(harbour)
		})
		check()
	}, newHarbour)
}

func TestADefinitionsDeletionSparesItsSuccessor(t *testing.T) {
	inScene(t, func(s scene) {
		definition, content := s.Want(200, "GET", boatsCRD, "").Object(), s.Want(200, "GET", boats+"/a", "").Object()
		overtake := s.hold("boats.example.com", "a")
		s.Want(200, "DELETE", boatsCRD, "")
		overtake(func() {
			s.commitElsewhere(definitions, boatsCRD, definition)
			s.commitElsewhere("boats.example.com", boats+"/a", content)
		})
		s.Want(200, "GET", boats+"/a", "")
	}, boatCRD, newBoat("a, namespace: default", "spec: {}"))
}

func TestADefinitionsDeletionLeavesASuccessorItsFinalizer(t *testing.T) {
	inScene(t, func(s scene) {
		definition := s.Want(200, "PATCH", boatsCRD, `{metadata: {finalizers: [customresourcecleanup.apiextensions.k8s.io]}}`).Object()
		emptying := s.hold("boats.example.com", "a")
		s.Want(200, "DELETE", boatsCRD, "")
		var release func(func())
		emptying(func() { release = s.hold(definitions, "boats.example.com") })
		var check func()
		release(func() {
			s.commitElsewhere(definitions, boatsCRD, definition)
			check = s.keeps(boatsCRD)
		})
		check()
	}, boatCRD, newBoat("a, namespace: default", "spec: {}"))
}

func TestExpirySparesAnEventThatIsWrittenAgain(t *testing.T) {
	inScene(t, func(s scene) {
		s.hold("events", "a")(func() { s.Want(200, "PATCH", inDefault+"/events/a", `{count: 2}`) })
		s.Want(200, "GET", inDefault+"/events/a", "")
	}, `{apiVersion: v1, kind: Event, metadata: {name: a, namespace: default}, involvedObject: {namespace: default}}`)
}

func TestATokenSecretIsSparedOnceItNamesAnotherAccount(t *testing.T) {
	inScene(t, func(s scene) {
		overtake := s.hold("secrets", "token")
		s.Want(200, "DELETE", inDefault+"/serviceaccounts/a", "")
		overtake(func() {
			s.Want(200, "PATCH", inDefault+"/secrets/token",
				`{metadata: {annotations: {kubernetes.io/service-account.name: default, kubernetes.io/service-account.uid: null}}}`)
		})
		s.Want(200, "GET", inDefault+"/secrets/token", "")
	}, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: default}}`,
		`{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
  metadata: {name: token, namespace: default, annotations: {kubernetes.io/service-account.name: a}}}`)
}

func TestATokenIsNotPutInASecretThatHasComeToNameAnotherAccount(t *testing.T) {
	const secret = `{type: kubernetes.io/service-account-token, metadata: {name: token, annotations: {kubernetes.io/service-account.name: default}}}`
	inScene(t, func(s scene) {
		var check func()
		s.holdSecond("secrets", "token", "POST", inDefault+"/secrets", secret, 201)(func() {
			s.Want(200, "PATCH", inDefault+"/secrets/token", `{metadata: {annotations: {kubernetes.io/service-account.name: absent}}}`)
			check = s.keeps(inDefault + "/secrets/token")
		})
		check()
	})
}

func TestAUsersAPIServiceIsSparedWhereTheServersWas(t *testing.T) {
	const services = "/apis/apiregistration.k8s.io/v1/apiservices"
	inScene(t, func(s scene) {
		s.Want(200, "GET", services+"/v1.example.com", "")
		overtake := s.hold("apiservices.apiregistration.k8s.io", "v1.example.com")
		s.Want(200, "DELETE", boatsCRD, "")
		overtake(func() {
			s.Want(404, "GET", services+"/v1.example.com", "") // a read makes the repairs that are due
			s.Want(201, "POST", services, `{metadata: {name: v1.example.com}, spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}`)
		})
		s.Want(200, "GET", services+"/v1.example.com", "")
	}, boatCRD)
}

func TestAnEvictionSparesThePodsSuccessor(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default}, spec: {containers: [{name: c, image: i}]}}`
	for _, passed := range []int{0, 1} { // an eviction marks the pod, and then deletes it
		inScene(t, func(s scene) {
			overtake := s.hold("pods", "a")
			want := s.start("POST", inDefault+"/pods/a/eviction", `{apiVersion: policy/v1, kind: Eviction, metadata: {name: a}}`)
			for range passed {
				overtake(func() { overtake = s.hold("pods", "a") })
			}
			var check func()
			overtake(func() {
				s.Want(200, "DELETE", inDefault+"/pods/a", "")
				s.apply(pod)
				check = s.keeps(inDefault + "/pods/a")
			})
			want(409, "UID in the precondition")
			check()
		}, pod)
	}
}
