package engine

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/storage"
)

const tokenFormat = "coracle/v1"

// A position is what a continue token holds: the last object of a page, and the
// list's revision, or -1 for the latest. Any replica can go on from it.
type position struct {
	Format    string `json:"v"`
	Revision  int64  `json:"rv"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (p position) token() string {
	p.Format = tokenFormat
	text, _ := json.Marshal(p) // strings and a number cannot fail
	return base64.RawURLEncoding.EncodeToString(text)
}

func parsePosition(token string) (p position, err error) {
	text, err := base64.RawURLEncoding.DecodeString(token)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	switch {
	case err != nil:
	case p.Format != tokenFormat:
		err = fmt.Errorf("server does not recognize this encoded version %s", p.Format)
	case p.Revision == 0 || p.Name == "":
		err = errors.New("incorrect encoded start resourceVersion or key")
	}
	return p, err
}

func (p position) after(view *registry.View) storage.Key { return keyOf(view, p.Namespace, p.Name) }

// expired is the 410 for a page whose revision is gone. Its token goes on at the latest revision.
func (p position) expired() error {
	err := apierrors.NewResourceExpired("The provided continue parameter is too old to display a consistent list result. " +
		"You can start a new list without the continue parameter, or use the continue token in this response to retrieve " +
		"the remainder of the results. Continuing with the provided token results in an inconsistent list - objects that " +
		"were created, modified, or deleted between the time the first chunk was returned and now may show up in the list.")
	p.Revision = -1
	err.ErrStatus.Continue = p.token()
	return err
}
