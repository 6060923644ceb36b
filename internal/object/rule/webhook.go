package rule

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/callout"
)

// ClientConfig checks where a webhook is to be reached. It does not look at the caBundle.
func (v Value) ClientConfig() {
	switch service := v.At("service"); {
	case v.Has("url") == service.Set():
		v.Required("exactly one of url or service is required")
	case service.Set():
		// The reference reports each of the two under the other's name.
		service.At("name").With(service.At("namespace").V).Need()
		service.At("namespace").With(service.At("name").V).Need()
		service.At("port").ServicePort()
		service.At("path").NonEmpty(servicePath)
	default:
		v.At("url").webhookURL()
	}
}

// ServicePort wants the port of the Service behind a webhook or an APIService.
func (v Value) ServicePort() {
	if v.Int() < 1 || v.Int() > 65535 {
		v.Number().Invalid("port is not valid: must be between 1 and 65535, inclusive")
	}
}

// webhookURL wants a URL of no more than https, a host and a path. An error shows only the part at fault.
func (v Value) webhookURL() {
	const hint = "; desired format: https://host[/path]"
	u, err := url.Parse(v.Str())
	if err != nil {
		v.Required("url must be a valid URL: " + err.Error() + hint)
		return
	}
	for _, part := range []struct {
		text   string
		fits   bool
		detail string
	}{
		{u.Scheme, u.Scheme == "https", "'https' is the only allowed URL scheme" + hint},
		{u.Host, u.Host != "", "host must be specified" + hint},
		{u.User.String(), u.User == nil, "user information is not permitted in the URL"},
		{u.Fragment, u.Fragment == "", "fragments are not permitted in the URL"},
		{u.RawQuery, u.RawQuery == "", "query parameters are not permitted in the URL"},
	} {
		if !part.fits {
			v.With(part.text).Invalid(part.detail)
		}
	}
}

func servicePath(path string) (problems []string) {
	const most = 16 // each error repeats the whole path
	if path == "/" {
		return nil
	}
	if path[0] != '/' {
		problems = append(problems, "must start with a '/'")
	}
	for i, segment := range strings.Split(strings.TrimSuffix(path[1:], "/"), "/") {
		if len(problems) >= most {
			break
		}
		if segment == "" {
			problems = append(problems, fmt.Sprintf("segment[%d] may not be empty", i))
			continue
		}
		for _, problem := range Subdomain(segment) {
			problems = append(problems, fmt.Sprintf("segment[%d]: %s", i, problem))
		}
	}
	return problems
}

// ReviewVersions checks the versions of a review that a webhook understands. The detail explains an empty list.
func (v Value) ReviewVersions(detail string) {
	if !v.NeedFor(detail) {
		return
	}
	seen := Seen{}
	for version := range v.Items() {
		if seen.Again(version.Str()) {
			version.Invalid("duplicate version")
		} else {
			version.Match(LetterLabel)
		}
	}
	if callout.ReviewVersion(v.Strings()) == "" {
		v.Invalid("must include at least one of v1, v1beta1")
	}
}
