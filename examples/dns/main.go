// Command dns is a name server on loopback whose records are managed with kubectl. See docs/embedding.md.
package main

import (
	"context"
	"log"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	dns "golang.org/x/net/dns/dnsmessage"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/typed"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/encryption"
)

// A Record gives the host of its name an address.
type Record struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Address netip.Addr `json:"address" column:"Address" doc:"The host's IPv4 address."`
		TTL     uint32     `json:"ttl,omitempty" column:"TTL" schema:"default: 300, maximum: 86400"`
		Lease   uint32     `json:"lease,omitempty" doc:"Seconds from the record's creation to its deletion."`
	} `json:"spec"`
	Status struct {
		Expires metav1.Time `json:"expires,omitzero" column:"Expires"`
	} `json:"status,omitzero"`
}

var records = typed.Kind[Record]{Group: "dns.example.com", Version: "v1", Name: "Record", Plural: "records", Validate: validate}

func validate(_ context.Context, r *typed.Request[Record]) field.ErrorList {
	if address := r.Object.Spec.Address; !address.Is4() {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "address"), address, "must be an IPv4 address")}
	}
	return nil
}

// main keeps its files in the working folder. A kill loses nothing, so it needs no handler of signals.
func main() {
	ctx, ca, config := context.Background(), must(authority.Open(".")), configure(records.Declare())
	check(ca.Secure(&config))
	server := must(apiserver.New(config))
	api, udp := must(net.Listen("tcp", "127.0.0.1:"+os.Getenv("API_PORT"))), must(net.ListenPacket("udp", "127.0.0.1:"+os.Getenv("DNS_PORT")))
	check(os.WriteFile("kubeconfig", must(ca.Kubeconfig("https://"+api.Addr().String(), 365*24*time.Hour, "admin", "system:masters")), 0o600))
	log.Printf("DNS is on %s; use kubectl --kubeconfig=kubeconfig", udp.LocalAddr())
	z := zone{records.Client(server.Client())}
	go func() { check(z.Reconcile(ctx, z.expire)) }()
	go z.serve(ctx, udp)
	check(server.Serve(ctx, api))
}

func configure(k kind.Kind) apiserver.Config {
	return apiserver.Config{
		Kinds:      []kind.Kind{k},
		Face:       apiserver.Face{Name: "DNS", Version: "v1.0.0", Show: func(r schema.GroupVersionResource) bool { return r.Group == k.Group }},
		Encryption: must(encryption.New(encryption.Key{Name: "DNS_KEY", Secret: []byte(os.Getenv("DNS_KEY"))})),
		Storage:    must(bolt.Open("dns.db")),
		Logger:     slog.Default(),
	}
}

type zone struct{ *typed.Client[Record] }

// expire says when a record's lease ends, and deletes the record then.
func (z zone) expire(ctx context.Context, t *typed.Task[Record]) error {
	if t.Object == nil {
		return nil
	}
	var end metav1.Time
	if lease := time.Duration(t.Object.Spec.Lease) * time.Second; lease > 0 {
		end.Time = t.Object.CreationTimestamp.Add(lease)
		if t.RepeatAfter = time.Until(end.Time); t.RepeatAfter <= 0 {
			return z.Delete(ctx, t.Object)
		}
	}
	_, err := z.UpdateStatus(ctx, "", t.Name, func(r *Record) error { r.Status.Expires = end; return nil })
	return err
}

func (z zone) serve(ctx context.Context, udp net.PacketConn) {
	for packet := make([]byte, 1500); ; {
		n, from, err := udp.ReadFrom(packet)
		var m dns.Message
		if err != nil || m.Unpack(packet[:n]) != nil || m.Response || len(m.Questions) != 1 {
			continue
		}
		q := m.Questions[0]
		m = dns.Message{Header: dns.Header{ID: m.ID, Response: true, Authoritative: true}, Questions: m.Questions}
		if r, err := z.Get(ctx, "", strings.ToLower(strings.TrimSuffix(q.Name.String(), "."))); apierrors.IsNotFound(err) {
			m.RCode = dns.RCodeNameError
		} else if err != nil {
			m.RCode = dns.RCodeServerFailure
		} else if q.Type == dns.TypeA {
			m.Answers = []dns.Resource{{Header: dns.ResourceHeader{Name: q.Name, Class: q.Class, TTL: r.Spec.TTL}, Body: &dns.AResource{A: r.Spec.Address.As4()}}}
		}
		if reply, err := m.Pack(); err == nil {
			_, _ = udp.WriteTo(reply, from) // the client asks again
		}
	}
}

func must[T any](value T, err error) T { check(err); return value }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
