package main

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/typed"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// The first release is main.go. The second adds a field to v1, adds v2 with its conversions, and is stricter.
// It stores v1 until it is told to migrate. The third has only v2.

type recordV1 struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Address netip.Addr   `json:"address"`
		Spares  []netip.Addr `json:"spares,omitempty"`
		TTL     uint32       `json:"ttl,omitempty" schema:"default: 300"`
		Lease   uint32       `json:"lease,omitempty"`
	} `json:"spec"`
	Status recordStatus `json:"status,omitzero"`
}

type recordV2 struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Addresses []netip.Addr `json:"addresses" schema:"minItems: 1"`
		TTL       uint32       `json:"ttl,omitempty" schema:"default: 300"`
		Lease     uint32       `json:"lease,omitempty"`
	} `json:"spec"`
	Status recordStatus `json:"status,omitzero"`
}

type recordStatus struct {
	Expires metav1.Time `json:"expires,omitzero"`
	Queries int         `json:"queries,omitempty"`
}

func thirdRelease() typed.Kind[recordV2] {
	return typed.Kind[recordV2]{
		Group: records.Group, Version: "v2", Name: records.Name, Plural: records.Plural,
		Validate: func(_ context.Context, r *typed.Request[recordV2]) field.ErrorList {
			if r.Object.Spec.TTL < 30 {
				return field.ErrorList{field.Invalid(field.NewPath("spec", "ttl"), r.Object.Spec.TTL, "must be at least 30")}
			}
			return nil
		},
	}
}

func secondRelease(stored string, converting func()) typed.Kind[recordV2] {
	k := thirdRelease()
	k.StorageVersion = stored
	k.OtherVersions = append(k.OtherVersions, typed.OtherVersion("v1",
		func(from *recordV1, to *recordV2) error {
			converting()
			to.Spec.Addresses = append([]netip.Addr{from.Spec.Address}, from.Spec.Spares...)
			return nil
		},
		func(from *recordV2, to *recordV1) error {
			if all := from.Spec.Addresses; len(all) > 0 {
				to.Spec.Address, to.Spec.Spares = all[0], all[1:]
			}
			return nil
		}))
	return k
}

// migrateUntilKilled is killed from within a conversion, once some records have been rewritten and while others are.
func migrateUntilKilled() {
	var underWay atomic.Bool
	var conversions atomic.Int32
	server := must(apiserver.New(configure(secondRelease("v2", func() {
		if underWay.Load() && conversions.Add(1) == 100 {
			check(must(os.FindProcess(os.Getpid())).Kill())
		}
	}).Declare())))
	check(server.Migrate(context.Background(), apiserver.MigrateOptions{Progress: func(done, _ int) { underWay.Store(done > 0) }}))
}

func TestThreeReleasesLoseNothing(t *testing.T) {
	const count, applyPatch = 400, "application/apply-patch+yaml"
	install(t)
	ctx := t.Context()
	open := func(k typed.Kind[recordV2]) (*servertest.Server, *typed.Client[recordV2]) {
		s := servertest.Start(t, configure(k.Declare()))
		return s, k.Client(s.Server.Client())
	}
	name := func(i int) string { return fmt.Sprintf("host-%03d.example.com", i) }

	first := startDaemon(t)
	for i := range count {
		spec := fmt.Sprintf("address: 192.0.2.%d, ttl: %d", i%256, i+1)
		first.Want(201, "PATCH", recordsPath+"/"+name(i)+"?fieldManager=user", record(name(i), spec), "Content-Type", applyPatch)
	}
	first.kill()

	// The second release writes what the first does not know. Some records break its stricter rule.
	second, client := open(secondRelease("v1", func() {}))
	spare := netip.MustParseAddr("198.51.100.7")
	for i := range 40 {
		must(client.Update(ctx, "", name(i), func(r *recordV2) error { r.Spec.Addresses = append(r.Spec.Addresses, spare); return nil }))
		must(client.UpdateStatus(ctx, "", name(i), func(r *recordV2) error { r.Status.Queries = 7; return nil }))
	}
	want := must(client.List(ctx, typed.Selector{}))
	check(second.Close())

	// A step back: a user and the reconciler both write.
	first = startDaemon(t)
	first.Want(200, "PATCH", recordsPath+"/"+name(0), "{spec: {lease: 86400}}")
	first.await(name(0), `"expires":"`)
	first.wantAnswer(name(1), "192.0.2.1")
	first.kill()
	want[0].Spec.Lease, want[0].Generation = 86400, want[0].Generation+1
	want[0].Status.Expires.Time = want[0].CreationTimestamp.Add(24 * time.Hour)

	if out, err := command(t, "migration").CombinedOutput(); err == nil || len(out) > 0 {
		t.Fatalf("the migration was not killed: %v %s", err, out)
	}
	if _, err := apiserver.New(configure(thirdRelease().Declare())); err == nil || !strings.Contains(err.Error(), "stored as dns.example.com/v1") {
		t.Fatalf("the third release on a half migrated file: %v", err)
	}
	second, client = open(secondRelease("v1", func() {}))
	wantRecords(t, "a step back in mid-migration", must(client.List(ctx, typed.Selector{})), want)
	check(second.Close())

	second, _ = open(secondRelease("v2", func() {}))
	var left int
	check(second.Migrate(ctx, apiserver.MigrateOptions{Progress: func(_, total int) { left = total }}))
	if left == 0 || left >= count {
		t.Errorf("the kill left %d of %d records to migrate", left, count)
	}
	check(second.Close())

	third, client := open(thirdRelease())
	wantRecords(t, "the third release", must(client.List(ctx, typed.Selector{})), want)
	// The user's manager has come along, and still owns its fields.
	path, applied := "/apis/dns.example.com/v2/records/"+name(99), "{apiVersion: dns.example.com/v2, kind: Record, metadata: {name: "+name(99)+"}, spec: {addresses: [192.0.2.200]}}"
	third.Want(409, "PATCH", path+"?fieldManager=other", applied, "Content-Type", applyPatch)
	third.Want(200, "PATCH", path+"?fieldManager=user", applied, "Content-Type", applyPatch)
	if text := string(must(os.ReadFile("dns.db"))); strings.Contains(text, "192.0.2.") {
		t.Error("the file has an address in plain text")
	}
}

func wantRecords(t *testing.T, when string, got, want []*recordV2) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d records, want %d", when, len(got), len(want))
	}
	for i := range got {
		got[i].ResourceVersion = want[i].ResourceVersion
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("%s has\n%+v, want\n%+v", when, got[i], want[i])
		}
	}
}
