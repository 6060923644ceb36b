package declare

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// Proxy is the subresource that would pass a request on to a Pod, a Service or a Node.
func Proxy(kindName string) kind.Subresource {
	return kind.Subresource{
		Name: "proxy", Verbs: []string{"create", "delete", "get", "patch", "update"}, Options: kindName + "ProxyOptions",
		ReadOptions: func(query url.Values, options kind.Object) {
			if query.Has("path") {
				options["path"] = query.Get("path")
			}
		},
		Connect: func(_ context.Context, r *kind.Request) error {
			return apierrors.NewServiceUnavailable(fmt.Sprintf(
				"no container runs behind %s %s: this server stores objects, and reaches no node", strings.ToLower(kindName), r.Name))
		},
	}
}
