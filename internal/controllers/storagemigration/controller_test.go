package storagemigration_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// The conditions and their messages are kube-controller-manager's.
const (
	migrations = "/apis/storagemigration.k8s.io/v1/storageversionmigrations"
	definition = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.example.com"

	running   = "Running True MigrationRunning: The migration is running"
	completed = "Running False MigrationCompleted: Migration completed\n"
	succeeded = completed + "Succeeded True StorageVersionMigrationSucceeded: Migration completed"
	failed    = completed + "Failed True StorageVersionMigrationFailed: "
)

// boats returns a definition that is stored at one of its two versions.
func boats(stored string) string {
	version := func(name string) string {
		return fmt.Sprintf("{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object}}}", name, name == stored)
	}
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: boats.example.com}, spec: {
		group: example.com, scope: Cluster, names: {plural: boats, kind: Boat}, versions: [` + version("v1") + ", " + version("v2") + "]}}"
}

func ask(s *servertest.Server, name, group, resource string) {
	s.Want(201, "POST", migrations, fmt.Sprintf("{metadata: {name: %s}, spec: {resource: {group: %q, resource: %s}}}", name, group, resource))
}

// wantConditions compares the start of an object's conditions, but for those that every definition has.
func wantConditions(t *testing.T, s *servertest.Server, path, want string) kind.Object {
	t.Helper()
	synctest.Wait()
	object := s.Want(200, "GET", path, "").Object()
	var lines []string
	for _, c := range jsonx.Maps(object, "status", "conditions") {
		if c["type"] != "Established" && c["type"] != "NamesAccepted" {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", c["type"], c["status"], c["reason"], c["message"]))
		}
	}
	if got := strings.Join(lines, "\n"); !strings.HasPrefix(got, want) || want == "" && got != "" {
		t.Errorf("%s has the conditions\n%s\nwant\n%s", path, got, want)
	}
	return object
}

func TestMigrationsTakeTurnsAndOutlastABrokenConversion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mended atomic.Bool
		config := apiserver.Config{EmulatedVersion: "1.37"}
		config.Conversions = map[string]func(context.Context, *kind.Conversion) error{"boats.example.com": func(context.Context, *kind.Conversion) error {
			if !mended.Load() {
				return errors.New("out of order")
			}
			return nil
		}}
		s := servertest.Start(t, config, boats("v1"), "{apiVersion: example.com/v1, kind: Boat, metadata: {name: a}}")
		if err := s.ApplyText(boats("v2")); err != nil {
			t.Fatal(err)
		}
		ask(s, "given-up", "example.com", "boats")
		wantConditions(t, s, definition, "StorageMigrating True MigrationRunning: Migration given-up is running")
		s.Want(200, "DELETE", migrations+"/given-up", "")
		wantConditions(t, s, definition, "")

		ask(s, "one", "example.com", "boats")
		ask(s, "another", "example.com", "boats")
		time.Sleep(time.Hour)
		wantConditions(t, s, migrations+"/one", running+`, and will try again after an error: boats.example.com "a"`)
		wantConditions(t, s, migrations+"/another", "")

		mended.Store(true)
		time.Sleep(time.Minute)
		for _, name := range []string{"/one", "/another"} {
			if jsonx.String(wantConditions(t, s, migrations+name, succeeded), "status", "resourceVersion") == "" {
				t.Errorf("%s has no status.resourceVersion", name)
			}
		}
		crd := wantConditions(t, s, definition, "StorageMigrating False MigrationSucceeded: The migration has succeeded and the stored versions have been updated")
		if got := fmt.Sprint(jsonx.Get(crd, "status", "storedVersions")); got != "[v2]" {
			t.Errorf("the stored versions are %s", got)
		}
		mended.Store(false) // an object at the storage version needs no conversion
		s.Want(200, "GET", "/apis/example.com/v2/boats/a", "")
	})
}

func TestAMigrationWaitsForItsResource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, apiserver.Config{EmulatedVersion: "1.37"})
		ask(s, "late", "example.com", "boats")
		ask(s, "never", "", "secret")
		ask(s, "hidden", "coracle.internal", "signingkeys")
		ask(s, "built-in", "", "configmaps")
		ask(s, "review", "authentication.k8s.io", "tokenreviews")
		wantConditions(t, s, migrations+"/built-in", succeeded)
		wantConditions(t, s, migrations+"/review",
			failed+`resource "authentication.k8s.io/v1, Resource=tokenreviews" does not support discovery operations: [update patch list]`)

		time.Sleep(time.Minute)
		if err := s.ApplyText(boats("v1")); err != nil {
			t.Fatal(err)
		}
		wantConditions(t, s, migrations+"/late", succeeded)
		wantConditions(t, s, migrations+"/never", running)
		time.Sleep(time.Minute)
		for _, name := range []string{"/never", "/hidden"} {
			wantConditions(t, s, migrations+name, failed+"resource does not exist in discovery")
		}
		servertest.Start(t, apiserver.Config{EmulatedVersion: "1.36"}).Want(404, "GET", migrations, "")
	})
}
