package rule

import "strings"

// SignerName wants the name of a signer of certificates.
func (v Value) SignerName() {
	const longestDomain, longestName = 253, 571
	switch domain, path, qualified := strings.Cut(v.Str(), "/"); {
	case !v.Need():
	case !qualified || strings.Contains(path, "/"):
		v.Invalid("must be a fully qualified domain and path of the form 'example.com/signer-name'")
	default:
		v.With(domain).MaxBytes(longestDomain)
		v.With(domain).eachLabel(Label)
		if !strings.Contains(domain, ".") {
			v.With(domain).Invalid("should be a domain with at least two segments separated by dots")
		}
		v.With(path).eachLabel(Subdomain)
		v.MaxBytes(longestName)
	}
}

// eachLabel reports the problems of the first label between dots that has any.
func (v Value) eachLabel(format Format) {
	for label := range strings.SplitSeq(v.Str(), ".") {
		problems := format(label)
		for _, problem := range problems {
			v.Invalidf("validating label %q: %s", label, problem)
		}
		if len(problems) > 0 {
			return
		}
	}
}

// PrefixedAnnotations checks the annotations for a signer, each of whose keys has a domain.
func (v Value) PrefixedAnnotations() {
	size := 0
	for _, key := range v.Keys() {
		if name := v.With(strings.ToLower(key)); name.Must(Qualified) && !strings.Contains(key, "/") {
			name.Invalid(`must be a domain-prefixed key (such as "acme.io/foo")`)
		}
		size += len(key) + len(v.At(key).Str())
	}
	if size > maxAnnotationBytes {
		v.TooLong(maxAnnotationBytes)
	}
}
