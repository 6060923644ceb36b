package crd

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// A definition in one of Kubernetes' own groups must say in this annotation where it was approved, or that it was not.
const approvalAnnotation = "api-approved.kubernetes.io"

// The reasons of the condition about approval.
const (
	approvalGiven   = "ApprovedAnnotation"
	approvalWaived  = "UnapprovedAnnotation"
	approvalMissing = "MissingAnnotation"
	approvalInvalid = "InvalidAnnotation"
)

func protected(group string) bool {
	group = "." + group
	return strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".kubernetes.io")
}

// approval judges the annotation's value.
func approval(value string) condition {
	const (
		needed = `protected groups must have approval annotation "` + approvalAnnotation + `"`
		see    = ", see https://github.com/kubernetes/enhancements/pull/1111"
	)
	c := condition{kind: approvalPolicy, status: isFalse}
	switch u, err := url.ParseRequestURI(value); {
	case value == "":
		c.reason, c.message = approvalMissing, needed+see
	case strings.HasPrefix(value, "unapproved"):
		c.reason, c.message = approvalWaived, fmt.Sprintf("not approved: %q", value)
	case err == nil && u.Scheme != "" && u.Host != "":
		c.status, c.reason, c.message = isTrue, approvalGiven, "approved in "+value
	default:
		c.reason, c.message = approvalInvalid, needed+` with either a URL or a reason starting with "unapproved"`+see
	}
	return c
}

// validateApproval lets a definition stay as unapproved as it was.
func validateApproval(definition, old rule.Value) {
	if !protected(definition.At("spec", "group").Str()) {
		return
	}
	value := definition.At("metadata", "annotations").Entry(approvalAnnotation)
	switch verdict := approval(value.Str()); {
	case old.Set() && approval(old.At("metadata", "annotations", approvalAnnotation).Str()).reason == verdict.reason:
	case verdict.reason == approvalMissing:
		value.Required(verdict.message)
	case verdict.reason == approvalInvalid:
		value.Invalid(verdict.message)
	}
}
