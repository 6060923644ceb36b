// Package body reads the object of a request, in JSON, YAML or protobuf.
package body

import (
	"mime"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// A Media is a media type.
type Media string

// The media types of objects.
const (
	JSON     Media = "application/json"
	YAML     Media = "application/yaml"
	Protobuf Media = "application/vnd.kubernetes.protobuf"
)

// AllMedia lists the media types, as errors name them.
const AllMedia = string(JSON + ", " + YAML + ", " + Protobuf)

// Unsupported returns the 415 that lists the accepted media types.
func Unsupported(accepted ...string) *apierrors.StatusError {
	return status.New(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType,
		"the body of the request was in an unknown format - accepted media types include: "+strings.Join(accepted, ", "))
}

// MediaOf reads the Content-Type of a request with an object.
func MediaOf(contentType string) (Media, error) {
	if strings.ContainsAny(contentType, "; ") || strings.ToLower(contentType) != contentType {
		if parsed, _, err := mime.ParseMediaType(contentType); err == nil {
			contentType = parsed
		}
	}
	switch media := Media(contentType); media {
	case "":
		return JSON, nil
	case JSON, YAML, Protobuf:
		return media, nil
	}
	return "", Unsupported(AllMedia)
}
