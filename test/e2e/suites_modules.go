//go:build modules

// This file is never built. It keeps in go.mod what controller-runtime's own suites import.

package e2e

import (
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/google/gofuzz"
	_ "github.com/onsi/ginkgo/v2"
	_ "github.com/onsi/gomega"
	_ "github.com/onsi/gomega/ghttp"
	_ "go.uber.org/goleak"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/controller-runtime/pkg/log/zap"
)
