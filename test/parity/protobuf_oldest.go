//go:build oldest

package main

import "k8s.io/apimachinery/pkg/runtime"

// extensionTypes is empty when the cases are replayed with the product's go.mod, which lacks their modules.
var extensionTypes runtime.SchemeBuilder
