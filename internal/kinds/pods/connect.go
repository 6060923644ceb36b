package pods

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func attachOptions(query url.Values, options kind.Object) {
	readFlags(query, options, "stdin", "stdout", "stderr", "tty")
	if query.Has("container") {
		options["container"] = query.Get("container")
	}
}

func readFlags(query url.Values, options kind.Object, names ...string) {
	for _, name := range names {
		values, set := query[name], false
		if runtime.Convert_Slice_string_To_bool(&values, &set, nil) == nil && set {
			options[name] = true
		}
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

// logOptions keeps all but the flags as text, for readLog to check. Admission does not see them.
func logOptions(query url.Values, options kind.Object) {
	readFlags(query, options, "follow", "previous", "timestamps")
	for _, name := range []string{"container", "sinceSeconds", "sinceTime", "tailLines", "limitBytes", "stream"} {
		if query.Has(name) {
			options[name] = query.Get(name)
		}
	}
}

// readLog answers with no content for a pod that has no node yet.
func readLog(ctx context.Context, r *kind.Request) error {
	if err := checkLogOptions(r); err != nil {
		return err
	}
	if err := checkContainer(r); err != nil || jsonx.String(r.OldObject, "spec", "nodeName") == "" {
		return err
	}
	if kubelet := engine.Behind(r.Client).Engine().Connectors["pods/log"]; kubelet != nil {
		if handled, err := kubelet(ctx, r); handled {
			return err
		}
	}
	return reachNode(ctx, r)
}

func checkLogOptions(r *kind.Request) error {
	var report rule.Report
	options := rule.Root(r.Object, &report)
	for _, name := range options.Present("sinceSeconds", "tailLines", "limitBytes") {
		n, err := strconv.ParseInt(options.At(name).Str(), 10, 64)
		if err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		r.Object[name] = n
	}
	if since := options.At("sinceTime"); since.Given() {
		if _, err := time.Parse(time.RFC3339, since.Str()); err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
	}
	options.At("tailLines").NonNegative()
	options.At("limitBytes").AtLeast(1, "must be greater than 0")
	if options.Has("sinceSeconds") && options.Has("sinceTime") {
		options.Entry("").Forbidden("at most one of `sinceTime` or `sinceSeconds` may be specified")
	} else {
		options.At("sinceSeconds").AtLeast(1, "must be greater than 0")
	}
	options.At("stream").Absent("may not be specified")
	if len(report.Errors) > 0 {
		return status.Invalid(schema.GroupKind{Kind: "PodLogOptions"}, r.Name, report.Errors)
	}
	return nil
}

// checkContainer wants the options to name one of the pod's containers, unless it has only one.
func checkContainer(r *kind.Request) error {
	spec, name := rule.Of(r.OldObject).At("spec"), jsonx.String(r.Object, "container")
	var names []string
	for c := range podspec.Containers(spec) {
		names = append(names, c.At("name").Str())
	}
	switch {
	case name == "" && spec.At("containers").Len() != 1:
		return apierrors.NewBadRequest(fmt.Sprintf("a container name must be specified for pod %s, choose one of: %s", r.Name, names))
	case name != "" && !slices.Contains(names, name):
		return apierrors.NewBadRequest(fmt.Sprintf("container %s is not valid for pod %s", name, r.Name))
	}
	return nil
}

func enterContainer(ctx context.Context, r *kind.Request) error {
	if err := checkContainer(r); err != nil {
		return err
	}
	return reachNode(ctx, r)
}

func reachNode(_ context.Context, r *kind.Request) error {
	if jsonx.String(r.OldObject, "spec", "nodeName") == "" {
		return apierrors.NewBadRequest(fmt.Sprintf("pod %s does not have a host assigned", r.Name))
	}
	return apierrors.NewBadRequest(fmt.Sprintf("no container runs in pod %s: this server stores or simulates pods, and executes nothing", r.Name))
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
