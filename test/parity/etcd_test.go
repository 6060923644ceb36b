package main

import (
	"testing"

	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func TestParityOnEtcd(t *testing.T) {
	replay(t, launch.Target{Coracle: launch.Build(t), Flags: []string{etcdtest.Start(t, 1).Flag()}})
}
