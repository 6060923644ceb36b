package typed_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/typed"
)

type Record struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Address netip.Addr `json:"address" column:"Address" doc:"The host's address."`
		TTL     uint32     `json:"ttl,omitempty" schema:"default: 300, maximum: 86400"`
	} `json:"spec"`
	Status struct {
		Served bool `json:"served"`
	} `json:"status,omitzero"`
}

func Example() {
	records := typed.Kind[Record]{Group: "dns.example.com", Version: "v1", Name: "Record", Plural: "records"}
	srv, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{records.Declare()}})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	ctx, client := context.Background(), records.Client(srv.Client())
	go func() {
		err := client.Reconcile(ctx, func(ctx context.Context, t *typed.Task[Record]) error {
			if t.Object == nil {
				return nil
			}
			_, err := client.UpdateStatus(ctx, t.Namespace, t.Name, func(r *Record) error { r.Status.Served = true; return nil })
			return err
		})
		if err != nil {
			log.Print(err)
		}
	}()

	www := &Record{ObjectMeta: metav1.ObjectMeta{Name: "www.example.com"}}
	www.Spec.Address = netip.MustParseAddr("192.0.2.1")
	if _, err := client.Create(ctx, www); err != nil {
		log.Fatal(err)
	}
	for event, err := range client.Watch(ctx, typed.Selector{}) {
		if err != nil {
			log.Fatal(err)
		}
		if r := event.Object; r.Status.Served {
			fmt.Println(r.Name, r.Spec.TTL, r.Spec.Address)
			break
		}
	}
	// Output: www.example.com 300 192.0.2.1
}
