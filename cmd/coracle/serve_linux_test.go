package main

import (
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/disktest"
)

func TestServeStartsOnAFullDisk(t *testing.T) {
	t.Parallel()
	disktest.Run(t, 8, func(dir string) {
		p, c := startServing(t, dir)
		c.expect(201, "POST", configMaps, `{"metadata":{"name":"kept"}}`)
		p.kill()
		disktest.Fill(t, dir)
		_, c = startServing(t, dir) // on another port, which the kubeconfig must name
		c.expect(200, "GET", configMaps+"/kept", "")
	})
}
