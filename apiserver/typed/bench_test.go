package typed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// BenchmarkWrites sends the same requests to a typed kind, with its Default and Validate, and to a CRD that has these rules in CEL.
func BenchmarkWrites(b *testing.B) {
	const spec = `"spec":{"hull":"wood","oars":4,"crew":["al","bo","cy"],"beacon":"192.0.2.1"}`
	object := func(name, spec string) string {
		return `{"apiVersion":"example.com/v2","kind":"Boat","metadata":{"name":"` + name + `","labels":{"fleet":"a"}},` + spec + "}"
	}
	for _, write := range []struct {
		name string
		send func(s *servertest.Server, i int)
	}{
		{"create", func(s *servertest.Server, i int) { s.Want(201, "POST", boatsPath, object(fmt.Sprint("b", i), spec)) }},
		{"patch-status", func(s *servertest.Server, i int) {
			s.Want(200, "PATCH", boatsPath+"/ark/status", fmt.Sprintf(`{"status":{"afloat":true,"trips":%d}}`, i))
		}},
		{"apply", func(s *servertest.Server, i int) {
			changed := object("ark", strings.Replace(spec, "cy", fmt.Sprint(i), 1))
			s.Want(200, "PATCH", boatsPath+"/ark?fieldManager=m&force=true", changed, "Content-Type", "application/apply-patch+yaml")
		}},
	} {
		run := func(b *testing.B, s *servertest.Server) {
			s.Want(201, "POST", boatsPath, object("ark", spec))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				write.send(s, i)
			}
		}
		b.Run(write.name+"/typed", func(b *testing.B) { run(b, start(b, boatKind().Declare())) })
		b.Run(write.name+"/crd", func(b *testing.B) { run(b, servertest.Start(b, apiserver.Config{}, boatCRD)) })
	}
}
