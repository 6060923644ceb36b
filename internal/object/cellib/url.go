package cellib

import (
	"fmt"
	"net/url"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// URLType is the name of the type that url returns.
const URLType = "kubernetes.URL"

func urls() []cel.EnvOption {
	c := &class[*url.URL]{types.NewObjectType(URLType), func(a, b *url.URL) bool { return a.String() == b.String() }}
	return []cel.EnvOption{
		ofString("url", c.Type, func(s string) ref.Val { return c.orError(parseURL(s)) }),
		ofString("isURL", types.BoolType, func(s string) ref.Val {
			_, err := url.ParseRequestURI(s)
			return types.Bool(err == nil)
		}),
		c.text("getScheme", func(u *url.URL) string { return u.Scheme }),
		c.text("getHost", func(u *url.URL) string { return u.Host }),
		c.text("getHostname", (*url.URL).Hostname),
		c.text("getPort", (*url.URL).Port),
		c.text("getEscapedPath", (*url.URL).EscapedPath),
		c.method("getQuery", types.NewMapType(types.StringType, types.NewListType(types.StringType)), func(u *url.URL) ref.Val {
			return types.NewDynamicMap(types.DefaultTypeAdapter, map[string][]string(u.Query()))
		}),
	}
}

// parseURL takes absolute URLs and paths. It parses twice, because the parser
// that refuses the rest leaves a fragment in the path or the query.
func parseURL(s string) (*url.URL, error) {
	u, err := url.ParseRequestURI(s)
	if err == nil {
		u, err = url.Parse(s)
	}
	if err != nil {
		return nil, fmt.Errorf("URL parse error during conversion from string: %w", err)
	}
	return u, nil
}
