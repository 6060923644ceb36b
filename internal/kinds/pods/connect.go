package pods

import (
	"net/url"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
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
