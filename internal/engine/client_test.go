package engine_test

import (
	"testing"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestAnUpdateLeavesTheOldManagersAsTheyWere(t *testing.T) {
	s := servertest.Start(t, apiserver.Config{})
	s.Want(201, "POST", configMaps+"?fieldManager=first", `{metadata: {name: a}, data: {k: v}}`)
	ref := admission.Ref{Resource: "configmaps", Namespace: "default", Name: "a"}
	updated, err := s.Server.Client().Update(t.Context(), ref, func(object kind.Object) error {
		jsonx.Maps(object, "metadata", "managedFields")[0]["fieldsType"] = "damaged"
		return nil
	})
	// Managers that cannot be read give way to the stored ones.
	if managers := jsonx.Maps(updated, "metadata", "managedFields"); err != nil || len(managers) != 1 || managers[0]["manager"] != "first" {
		t.Errorf("got the managers %v, and %v", managers, err)
	}
}
