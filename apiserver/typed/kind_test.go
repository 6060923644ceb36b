package typed_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/typed"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

type Boat struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              BoatSpec `json:"spec"`
	Status            struct {
		Afloat bool `json:"afloat"`
		Trips  int  `json:"trips,omitempty"`
	} `json:"status,omitzero"`
}

type BoatSpec struct {
	Hull   string     `json:"hull" schema:"enum: [wood, hide]" column:"Hull"`
	Oars   int8       `json:"oars,omitempty" schema:"default: 2"`
	Flag   string     `json:"flag,omitempty"`
	Beacon netip.Addr `json:"beacon,omitzero"`
	Crew   []string   `json:"crew,omitempty"`
}

// OldBoat has one sailor where Boat has a crew, and no flag.
type OldBoat struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Hull   string `json:"hull"`
		Oars   int8   `json:"oars,omitempty"`
		Sailor string `json:"sailor,omitempty"`
	} `json:"spec"`
}

const (
	boatsPath    = "/apis/example.com/v2/namespaces/default/boats"
	oldBoatsPath = "/apis/example.com/v1/namespaces/default/boats"
)

func boatKind() typed.Kind[Boat] {
	return typed.Kind[Boat]{
		Group: "example.com", Version: "v2", Name: "Boat", Plural: "boats", Namespaced: true,
		Default: func(b *Boat) {
			if b.Spec.Flag == "" {
				b.Spec.Flag = "flag of " + b.Name
			}
		},
		Validate: func(_ context.Context, r *typed.Request[Boat]) (errs field.ErrorList) {
			spec := field.NewPath("spec")
			if len(r.Object.Spec.Crew) > int(r.Object.Spec.Oars) {
				errs = append(errs, field.TooMany(spec.Child("crew"), len(r.Object.Spec.Crew), int(r.Object.Spec.Oars)))
			}
			if r.OldObject != nil && r.OldObject.Spec.Hull != r.Object.Spec.Hull {
				errs = append(errs, field.Forbidden(spec.Child("hull"), "cannot be changed"))
			}
			return errs
		},
	}
}

func oldVersion() []typed.Version[Boat] {
	return []typed.Version[Boat]{typed.OtherVersion("v1",
		func(from *OldBoat, to *Boat) error {
			if from.Spec.Sailor == "nobody" {
				return errors.New("nobody is no sailor")
			}
			to.Spec.Crew = strings.Fields(from.Spec.Sailor)
			return nil
		},
		func(from *Boat, to *OldBoat) error {
			if len(from.Spec.Crew) > 0 {
				to.Spec.Sailor = from.Spec.Crew[0]
			}
			return nil
		})}
}

func start(t testing.TB, k kind.Kind, manifests ...string) *servertest.Server {
	t.Helper()
	return servertest.Start(t, apiserver.Config{Kinds: []kind.Kind{k}}, manifests...)
}

func boat(version, name, spec string) string {
	return fmt.Sprintf("{apiVersion: example.com/%s, kind: Boat, metadata: {name: %s}, spec: {%s}}", version, name, spec)
}

func wantSpec(t *testing.T, a servertest.Answer, want string) {
	t.Helper()
	if got := string(jsonx.Append(nil, a.Object()["spec"])); got != want {
		t.Errorf("got the spec %s, want %s", got, want)
	}
}

func wantText(t *testing.T, got any, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("got %v, want %q in it", got, part)
		}
	}
}

func TestAStructIsServed(t *testing.T) {
	s := start(t, boatKind().Declare())
	wantSpec(t, s.Want(201, "POST", boatsPath, boat("v2", "ark", "hull: wood, sails: 1")), `{"flag":"flag of ark","hull":"wood","oars":2}`)
	for spec, want := range map[string]string{
		"oars: 2":                      "spec.hull: Required",
		"hull: stone":                  "spec.hull: Unsupported value",
		"hull: wood, oars: two":        "spec.oars: Invalid value",
		"hull: wood, oars: 300":        "spec.oars: Invalid value: 300: must fit the type int8",
		"hull: wood, beacon: far":      "spec.beacon: Invalid value",
		"hull: wood, crew: [al, b, c]": "spec.crew: Too many",
	} {
		wantText(t, s.Want(422, "POST", boatsPath, boat("v2", "bad", spec)).Text, want)
	}
	wantText(t, s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {hull: hide}}").Text, "cannot be changed")
	wantText(t, s.Want(200, "PATCH", boatsPath+"/ark/status", "{status: {afloat: true}}").Text, `"afloat":true`, `"generation":1`)
	wantText(t, s.Want(200, "GET", boatsPath, "", "Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").Text, `"name":"Hull"`, `"name":"Age"`, `["ark","wood",`)
	wantText(t, s.Want(200, "GET", "/openapi/v3/apis/example.com/v2", "").Text, `"enum":["wood","hide"]`)
}

func TestADefaultThatJSONCannotHoldIsAnError(t *testing.T) {
	type Tide struct {
		metav1.ObjectMeta `json:"metadata"`
		Height            float64 `json:"height,omitempty"`
	}
	s := start(t, typed.Kind[Tide]{Group: "example.com", Version: "v1", Name: "Tide", Plural: "tides", Default: func(t *Tide) { t.Height = 1 / t.Height }}.Declare())
	wantText(t, s.Want(400, "POST", "/apis/example.com/v1/tides", "{apiVersion: example.com/v1, kind: Tide, metadata: {name: a}}").Text, "height: json: unsupported value")
}

const boatCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boats.example.com}
spec:
  group: example.com
  names: {kind: Boat, plural: boats, shortNames: [bo]}
  scope: Namespaced
  versions:
  - name: v2
    served: true
    storage: true
    subresources: {status: {}}
    selectableFields: [{jsonPath: .spec.hull}]
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [hull]
            x-kubernetes-validations:
            - rule: "!has(self.crew) || size(self.crew) <= self.oars"
            - rule: self.hull == oldSelf.hull
            properties:
              hull: {type: string, enum: [wood, hide]}
              oars: {type: integer, default: 2}
              flag: {type: string, default: none}
              beacon: {type: string}
              crew: {type: array, items: {type: string}}
              cargo: {type: string}
          status:
            type: object
            required: [afloat]
            properties: {afloat: {type: boolean}, trips: {type: integer}, log: {type: string}}
`

func TestAKindFromACRD(t *testing.T) {
	k := typed.Kind[Boat]{CRD: []byte(boatCRD), Default: func(b *Boat) { b.Spec.Flag = strings.ToUpper(b.Spec.Flag) }}
	s := start(t, k.Declare())
	wantSpec(t, s.Want(201, "POST", boatsPath, boat("v2", "ark", "hull: wood, cargo: hay")), `{"cargo":"hay","flag":"NONE","hull":"wood","oars":2}`)
	s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {hull: hide}}")
	wantText(t, s.Want(200, "GET", "/apis/example.com/v2", "").Text, `"bo"`, "boats/status")
	s.Want(404, "GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.example.com", "")

	s.Want(200, "PATCH", boatsPath+"/ark/status", "{status: {afloat: true, log: calm}}")
	boats := k.Client(s.Server.Client())
	must(boats.Update(t.Context(), "default", "ark", func(b *Boat) error { b.Spec = BoatSpec{Hull: "wood", Oars: 4}; return nil }))
	must(boats.UpdateStatus(t.Context(), "default", "ark", func(b *Boat) error { b.Status = Boat{}.Status; return nil }))
	wantText(t, s.Want(200, "GET", boatsPath+"?fieldSelector=spec.hull=wood", "").Text, `"cargo":"hay"`, `"oars":4`, `"status":{"afloat":false,"log":"calm"}`)
}

func TestNewRefusesWhatCannotBeServed(t *testing.T) {
	type Radio struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			Calls chan string `json:"calls"`
		} `json:"spec"`
	}
	type Raft struct {
		metav1.ObjectMeta `json:"metadata"`
		Logs              int `json:"logs" schema:"default: many"`
	}
	changed := func(change func(k *typed.Kind[Boat])) kind.Kind {
		k := boatKind()
		change(&k)
		return k.Declare()
	}
	fromCRD := func(old, edited string) kind.Kind {
		return typed.Kind[Boat]{CRD: []byte(strings.Replace(boatCRD, old, edited, 1))}.Declare()
	}
	for want, k := range map[string]kind.Kind{
		"Radio.Spec.Calls has the type chan string":  typed.Kind[Radio]{Version: "v1"}.Declare(),
		"BoatSpec needs a metav1.ObjectMeta":         typed.Kind[BoatSpec]{Version: "v1"}.Declare(),
		"must be a struct":                           typed.Kind[*Boat]{Version: "v1"}.Declare(),
		"properties[logs].default":                   typed.Kind[Raft]{Version: "v1", Name: "Raft", Plural: "rafts"}.Declare(),
		"it has no Version":                          typed.Kind[Boat]{}.Declare(),
		"its StorageVersion v9":                      changed(func(k *typed.Kind[Boat]) { k.StorageVersion = "v9" }),
		"declared twice":                             changed(func(k *typed.Kind[Boat]) { k.OtherVersions = append(oldVersion(), oldVersion()...) }),
		"it has a CRD, so Group":                     changed(func(k *typed.Kind[Boat]) { k.CRD = []byte(boatCRD) }),
		"Boat.Spec.Flag is not in the schema":        fromCRD("flag:", "flags:"),
		"Boat.Spec.Oars has the type int8":           fromCRD("type: integer", "type: string"),
		"must be one CustomResourceDefinition":       fromCRD("kind: CustomResourceDefinition", "kind: Secret"),
		"Boat.Spec lacks the schema's field cargo":   typed.Kind[Boat]{CRD: []byte(boatCRD), OtherVersions: oldVersion()}.Declare(),
		"the CRD's version v1 has no struct: add it": typed.Kind[Boat]{CRD: []byte(boatCRD + "  - {name: v1}"), Version: "v2"}.Declare(),
	} {
		s, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{k}})
		if err == nil {
			_ = s.Close()
		}
		wantText(t, err, want)
	}
}

func TestAnOlderVersionErasesNothing(t *testing.T) {
	k := boatKind()
	k.OtherVersions = oldVersion()
	s := start(t, k.Declare())
	s.Want(201, "POST", boatsPath, boat("v2", "ark", "hull: wood, flag: red, crew: [al, bo]"))
	s.Want(200, "PATCH", boatsPath+"/ark/status", "{status: {afloat: true}}")
	wantSpec(t, s.Want(200, "GET", oldBoatsPath+"/ark", ""), `{"hull":"wood","oars":2,"sailor":"al"}`)

	s.Want(200, "PATCH", oldBoatsPath+"/ark", "{metadata: {labels: {a: b}}, spec: {oars: 4}}")
	old := typed.NewClient[OldBoat](s.Server.Client(), "example.com/v1", "boats")
	must(old.Update(t.Context(), "default", "ark", func(b *OldBoat) error { b.Spec.Sailor = "cy"; return nil }))
	a := s.Want(200, "GET", boatsPath+"/ark", "")
	wantSpec(t, a, `{"crew":["cy","bo"],"flag":"red","hull":"wood","oars":4}`)
	wantText(t, a.Text, `"afloat":true`, `"labels":{"a":"b"}`)

	// Validate sees the whole crew, although this version does not.
	wantText(t, s.Want(422, "PATCH", oldBoatsPath+"/ark", "{spec: {oars: 1}}").Text, "spec.crew: Too many")
	wantText(t, s.Want(422, "PATCH", oldBoatsPath+"/ark", "{spec: {sailor: nobody}}").Text, "nobody is no sailor")
	s.Want(200, "PATCH", oldBoatsPath+"/ark", "{spec: {sailor: null}}")
	wantSpec(t, s.Want(200, "GET", boatsPath+"/ark", ""), `{"flag":"red","hull":"wood","oars":4}`)

	s.Want(200, "PATCH", oldBoatsPath+"/ark?fieldManager=m&force=true", boat("v1", "ark", "hull: wood, sailor: di"), "Content-Type", "application/apply-patch+yaml")
	wantSpec(t, s.Want(200, "GET", boatsPath+"/ark", ""), `{"crew":["di"],"flag":"red","hull":"wood","oars":4}`)

	s.Want(201, "POST", oldBoatsPath, boat("v1", "dory", "hull: hide, sailor: al"))
	wantSpec(t, s.Want(200, "GET", boatsPath+"/dory", ""), `{"crew":["al"],"flag":"flag of dory","hull":"hide","oars":2}`)
}

func TestWhatTheStoredVersionCannotHoldIsRefused(t *testing.T) {
	k := boatKind()
	k.OtherVersions, k.StorageVersion, k.Default = oldVersion(), "v1", nil
	s := start(t, k.Declare())
	wantSpec(t, s.Want(201, "POST", boatsPath, boat("v2", "ark", "hull: wood, crew: [al]")), `{"crew":["al"],"hull":"wood","oars":2}`)
	wantText(t, s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {crew: [al, bo]}}").Text, "spec.crew: Forbidden: cannot be kept in v1")
	wantText(t, s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {flag: red}}").Text, "spec.flag: Forbidden")
}

type Voyage struct {
	Days  uint8 `json:"days"`
	Trips int   `json:"trips,omitempty"`
}

func TestSubresourcesGetTheStruct(t *testing.T) {
	k := boatKind()
	k.OtherVersions = oldVersion()
	k.Subresources = []typed.Subresource[Boat]{
		typed.Action("sail", func(ctx context.Context, r *typed.Request[Boat], v *Voyage) error {
			b, err := k.Client(r.Client).UpdateStatus(ctx, r.Namespace, r.Object.Name, func(b *Boat) error { b.Status.Trips++; return nil })
			if err == nil {
				v.Trips = b.Status.Trips
			}
			return err
		}),
		typed.Stream("flag", func(_ context.Context, r *typed.Request[Boat]) error {
			_, err := fmt.Fprint(r.Respond("text/plain"), r.Object.Spec.Flag)
			return err
		}),
	}
	s := start(t, k.Declare(), boat("v2", "ark", "hull: wood, flag: red"))
	const voyage = "{apiVersion: example.com/v2, kind: Voyage, days: %d}"
	s.Want(201, "POST", boatsPath+"/ark/sail?dryRun=All", fmt.Sprintf(voyage, 3))
	wantText(t, s.Want(201, "POST", boatsPath+"/ark/sail", fmt.Sprintf(voyage, 3)).Text, `"days":3`, `"trips":1`)
	wantText(t, s.Want(422, "POST", boatsPath+"/ark/sail", fmt.Sprintf(voyage, 300)).Text, "days: Invalid value")
	s.Want(404, "POST", boatsPath+"/dory/sail", fmt.Sprintf(voyage, 3))
	if a := s.Want(200, "GET", oldBoatsPath+"/ark/flag", ""); a.Text != "red" {
		t.Errorf("got %q", a.Text)
	}
}

// must panics, which ends the test, unless a call has succeeded.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
