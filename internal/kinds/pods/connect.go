package pods

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func attachOptions(query url.Values, options kind.Object) {
	for _, name := range []string{"stdin", "stdout", "stderr", "tty"} {
		values, set := query[name], false
		if runtime.Convert_Slice_string_To_bool(&values, &set, nil) == nil && set {
			options[name] = true
		}
	}
	if query.Has("container") {
		options["container"] = query.Get("container")
	}
}

func execOptions(query url.Values, options kind.Object) {
	attachOptions(query, options)
	if query.Has("command") {
		options["command"] = jsonx.FromStrings(query["command"])
	}
}

// portForwardOptions reads the numbers in lists such as "80,443".
func portForwardOptions(query url.Values, options kind.Object) {
	for text := range strings.SplitSeq(strings.Join(query["ports"], ","), ",") {
		if port, err := strconv.ParseUint(text, 10, 16); err == nil {
			options["ports"] = append(jsonx.List(options, "ports"), int64(port))
		}
	}
}

// readLog answers with no content for a pod that has no node yet.
func readLog(ctx context.Context, r *kind.Request) error {
	if jsonx.String(r.OldObject, "spec", "nodeName") == "" {
		return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusSuccess, Code: http.StatusNoContent}}
	}
	return reachNode(ctx, r)
}

func reachNode(_ context.Context, r *kind.Request) error {
	if jsonx.String(r.OldObject, "spec", "nodeName") == "" {
		return apierrors.NewBadRequest(fmt.Sprintf("pod %s does not have a host assigned", r.Name))
	}
	return apierrors.NewBadRequest(fmt.Sprintf("no container runs in pod %s: this server stores pods, and reaches no node", r.Name))
}

// proxy refuses a pod without an address that others can reach, before it finds that nothing runs there.
func proxy() kind.Subresource {
	sub := declare.Proxy("Pod")
	unreachable := sub.Connect
	sub.Connect = func(ctx context.Context, r *kind.Request) error {
		if ip, _ := rule.ParseIP(jsonx.String(r.OldObject, "status", "podIP")); !ip.IsGlobalUnicast() {
			return apierrors.NewBadRequest("address not allowed")
		}
		return unreachable(ctx, r)
	}
	return sub
}
