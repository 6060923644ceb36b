package aggregate

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
)

// setIdentity tells an extension server who asks. Package front has removed what the client itself said of that.
func setIdentity(h http.Header, user auth.User) {
	h.Set("X-Remote-User", user.Name)
	if user.UID != "" {
		h.Set("X-Remote-Uid", user.UID)
	}
	for _, group := range user.Groups {
		h.Add("X-Remote-Group", group)
	}
	for key, values := range user.Extra {
		for _, value := range values {
			h.Add("X-Remote-Extra-"+strings.ReplaceAll(url.QueryEscape(key), "+", "%20"), value)
		}
	}
}

// fitsHeaders reports whether a user would arrive as the same one. HTTP
// drops the spaces round a value, which would make " admin" into "admin".
func fitsHeaders(user auth.User) bool {
	unfit := func(s string) bool {
		return s != strings.TrimSpace(s) || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == 0x7f })
	}
	return !unfit(user.Name) && !unfit(user.UID) && !slices.ContainsFunc(user.Groups, unfit)
}
