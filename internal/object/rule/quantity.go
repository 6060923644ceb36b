package rule

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// maxExponent bounds the digits and the decimal exponent of the quantities that are compared, since comparing
// 1e999999999 with 1 would write out all its digits. It is twice the codec's bound, so no field's quantity reaches it.
const maxExponent = 2000

// Quantity returns the quantity, or zero.
func (v Value) Quantity() *resource.Quantity {
	text := v.Str()
	if len(text) > maxExponent { // so many digits are more than any bound
		text = text[:maxExponent]
	}
	if i := strings.LastIndexAny(text, "eE"); i > 0 {
		if n, err := strconv.Atoi(text[i+1:]); err == nil {
			text = text[:i+1] + strconv.Itoa(max(-maxExponent, min(n, maxExponent)))
		}
	}
	q, err := resource.ParseQuantity(text)
	if err != nil {
		return &resource.Quantity{}
	}
	return &q
}

// Cmp compares two quantities.
func (v Value) Cmp(other Value) int { return v.Quantity().Cmp(*other.Quantity()) }

// Fractional reports whether a quantity is not a whole number.
func (v Value) Fractional() bool { return !v.Quantity().RoundUp(0) }

// NonNegativeQuantity wants a quantity that is not below zero.
func (v Value) NonNegativeQuantity() {
	if v.Quantity().Sign() < 0 {
		v.Invalid("must be greater than or equal to 0")
	}
}

// PositiveQuantity wants a quantity above zero.
func (v Value) PositiveQuantity() {
	if v.Quantity().Sign() <= 0 {
		v.Invalid("must be greater than zero")
	}
}

// RoundUp rounds the quantities of lists of resources up to thousandths, in place.
func RoundUp(lists ...map[string]any) {
	for _, list := range lists {
		for name, text := range list {
			if q := (Value{V: text}).Quantity(); !q.RoundUp(resource.Milli) {
				list[name] = q.String()
			}
		}
	}
}

// ResourceAmount checks the quantity of a named resource.
func (v Value) ResourceAmount(name string) {
	v.NonNegativeQuantity()
	if (Counted(name) || Extended(name)) && v.Fractional() {
		v.Invalid("must be an integer")
	}
}

// ResourceName checks the name of a resource, which is reported at v.
// A name without a domain must also be standard, or gets the complaint.
func (v Value) ResourceName(name string, standard func(string) bool, complaint string) {
	v = v.With(name)
	valid := v.Match(Qualified)
	if strings.Contains(name, "/") {
		return
	}
	if valid && !QuotaResource(name) && name != "storage" {
		v.Invalid("must be a standard resource type or fully qualified")
	}
	if standard != nil && !standard(name) {
		v.Invalid(complaint)
	}
}

// ContainerResourceName checks the name of a resource that a container can ask for.
func (v Value) ContainerResourceName(name string) {
	v.ResourceName(name, ContainerResource, "must be a standard resource for containers")
	if !Native(name) && !Extended(name) {
		v.With(name).Invalid("doesn't follow extended resource name standard")
	}
}

// HugePages reports whether a resource is huge pages of some size.
func HugePages(name string) bool { return strings.HasPrefix(name, "hugepages-") }

// Native reports whether Kubernetes itself defines a resource.
func Native(name string) bool {
	return !strings.Contains(name, "/") || strings.Contains(name, "kubernetes.io/")
}

// Extended reports whether a resource is a third party's, which is counted in whole units.
func Extended(name string) bool {
	return !Native(name) && !strings.HasPrefix(name, "requests.") && len(Qualified("requests."+name)) == 0
}

// Overcommitted reports whether a resource's request may be below its limit.
func Overcommitted(name string) bool { return Native(name) && !HugePages(name) }

// ContainerResource reports whether a name is that of a container's standard resource.
func ContainerResource(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage" || HugePages(name)
}

// Counted reports whether a resource is a number of objects.
func Counted(name string) bool {
	return slices.Contains([]string{"pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps",
		"persistentvolumeclaims", "services.nodeports", "services.loadbalancers"}, name)
}

// QuotaResource reports whether a name is that of a standard resource of quotas.
func QuotaResource(name string) bool {
	requested, isRequest := strings.CutPrefix(name, "requests.")
	limited, isLimit := strings.CutPrefix(name, "limits.")
	return Counted(name) || ContainerResource(requested) || isRequest && requested == "storage" ||
		isLimit && ContainerResource(limited) && !HugePages(limited)
}
