package rule

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// Label is the format of a DNS label.
func Label(s string) []string { return objectmeta.DNSLabel(s, false) }

// Subdomain is the format of a DNS subdomain, and of most names of objects.
func Subdomain(s string) []string { return objectmeta.Subdomain(s, false) }

// LetterLabel is the format of a DNS label that starts with a letter, such as a Service's name or an API version.
func LetterLabel(s string) []string { return objectmeta.DNS1035Label(s, false) }

// KindName is the format of a kind's name.
func KindName(s string) []string {
	problems := Joined(LetterLabel)(strings.ToLower(s))
	if len(problems) > 0 {
		problems[0] = "may have mixed case, but should otherwise match: " + problems[0]
	}
	return problems
}

// PathSegment is the format of a name that need only fit in a URL.
func PathSegment(s string) []string { return objectmeta.PathSegment(s, false) }

// Qualified is the format of a label's key.
func Qualified(s string) []string { return objectmeta.QualifiedName(s) }

// LabelValue is the format of a label's value.
func LabelValue(s string) []string { return objectmeta.LabelValue(s) }

// PortName is the format of a container port's name.
func PortName(s string) []string { return validation.IsValidPortName(s) }

// Driver wants the name of a CSI or device driver.
func (v Value) Driver() {
	if !v.Need() && v.Since(35) {
		return
	}
	v.MaxBytes(63)
	for _, problem := range Subdomain(strings.ToLower(v.Str())) {
		v.Text().Invalid(problem)
	}
}

// DomainPath wants a name such as "example.com/controller".
func (v Value) DomainPath() {
	if !v.Need() {
		return
	}
	host, path, _ := strings.Cut(v.Str(), "/")
	if host == "" || path == "" {
		v.Invalid(`must be a domain-prefixed path (such as "acme.io/foo")`)
		return
	}
	v.With(host).Match(Subdomain)
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/-._~%!$&'()*+,;=:"
	if strings.Trim(path, allowed) != "" {
		v.With(path).Invalidf("Invalid path (regex used for validation is '%s')", `[A-Za-z0-9/\-._~%!$&'()*+,;=:]+`)
	}
}

// ObjectMeta checks an object's own metadata, as the server does for a creation.
func (v Value) ObjectMeta(name objectmeta.NameRule) {
	v.Add(objectmeta.Validate(v.Map(), v.Has("namespace"), name, v.Path()))
	v.Add(objectmeta.FinalizerDomains(v.Map(), v.Path()))
}

// Labels checks a map of labels.
func (v Value) Labels() {
	for _, key := range v.Keys() {
		v.With(key).Match(Qualified)
		v.With(v.Map()[key]).Match(LabelValue)
	}
}

const maxAnnotationBytes = 256 << 10

// Annotations checks a map of annotations.
func (v Value) Annotations() {
	size := 0
	for _, key := range v.Keys() {
		for _, problem := range Qualified(strings.ToLower(key)) {
			v.With(key).Invalid(problem)
		}
		size += len(key) + len(v.At(key).Str())
	}
	if size > maxAnnotationBytes {
		v.TooLong(maxAnnotationBytes)
	}
}

// Amount returns a count or the number of a percentage, and 0 for anything else.
func (v Value) Amount() int64 {
	if v.Str() != "" {
		n, _ := strconv.ParseUint(strings.TrimSuffix(v.Str(), "%"), 10, 63)
		return int64(n)
	}
	return v.Int()
}

// CountOrPercent wants a count or a percentage.
func (v Value) CountOrPercent() {
	if _, text := v.V.(string); text {
		v.Match(validation.IsValidPercent)
	}
	v.NonNegative()
}

// Share wants a count, or a percentage of at most 100.
func (v Value) Share() {
	v.CountOrPercent()
	if strings.HasSuffix(v.Str(), "%") && v.Amount() > 100 {
		v.Invalid("must not be greater than 100%")
	}
}

// Conditions checks a list of metav1.Condition.
func (v Value) Conditions() {
	types := Seen{}
	for c := range v.Items() {
		c.UniqueBy("type", types)
		if c.Until(34) || c.At("type").NeedFor("is required") {
			c.At("type").Match(Qualified)
		}
		c.At("status").Text().Enum("False", "True", "Unknown")
		c.At("observedGeneration").AtLeast(0, "must be greater than or equal to zero")
		c.At("lastTransitionTime").Need()
		c.At("reason").Must(conditionReason)
		c.At("reason").MaxBytes(1024)
		c.At("message").MaxBytes(32768)
	}
}

func conditionReason(s string) []string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789_,:") == "" && !strings.ContainsAny(s[len(s)-1:], ",:") {
		return nil
	}
	return []string{fmt.Sprintf("a condition reason must start with alphabetic character, optionally followed by a string of alphanumeric "+
		"characters or '_,:', and must end with an alphanumeric character or '_' (e.g. 'my_name',  or 'MY_NAME',  or 'MyName',  or "+
		"'ReasonA,ReasonB',  or 'ReasonA:ReasonB', regex used for validation is '%s')", "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?")}
}

// SubdomainPrefix is the format of the start of a DNS subdomain.
func SubdomainPrefix(s string) []string { return objectmeta.Subdomain(s, true) }
