//go:build pending

// Package pending keeps in go.mod the modules that no package imports yet.
package pending

import (
	_ "github.com/anishathalye/porcupine"
	_ "github.com/coracle-k8s/coracle/internal/pending"
	_ "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	_ "k8s.io/client-go/kubernetes"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/controller-runtime/pkg/client/fake"
	_ "sigs.k8s.io/controller-runtime/pkg/envtest"
)
