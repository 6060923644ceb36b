//go:build !oldest

package main

import (
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	apiregistration "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

// extensionTypes are those of CustomResourceDefinitions and APIServices.
var extensionTypes = runtime.NewSchemeBuilder(apiextensions.AddToScheme, apiregistration.AddToScheme)
