package apply

import (
	"errors"
	"fmt"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v4/typed"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

var errNoSuchVersion = errors.New("apply: the kind has no such version")

// A converter lets the library see objects at the versions of their managers. It converts
// each object once, since a conversion may call a webhook.
type converter struct {
	*attempt
	done map[conversion]*typed.TypedValue
}

type conversion struct {
	from *typed.TypedValue
	to   fieldpath.APIVersion
}

// modelAt returns nil for a version that the kind does not have.
func (c *converter) modelAt(apiVersion string) *model {
	t := c.tracker
	if apiVersion == c.apiVersion {
		return c.model
	}
	if v := t.versionAt(apiVersion); v != nil {
		return t.modelOf(v)
	}
	return nil
}

func (c *converter) Convert(from *typed.TypedValue, to fieldpath.APIVersion) (*typed.TypedValue, error) {
	object, _ := from.AsValue().Unstructured().(map[string]any)
	target := c.modelAt(string(to))
	switch {
	case target == nil && !c.tracker.kind.Traits.FixedSchema:
		return nil, fmt.Errorf("request to convert CR to an invalid group/version: %s", to)
	case target == nil:
		return nil, errNoSuchVersion
	case from.Schema() == target.library().schema:
		return from, nil
	case c.done[conversion{from, to}] != nil:
		return c.done[conversion{from, to}], nil
	case jsonx.String(object, "apiVersion") == "":
		return nil, errors.New("the object to convert has no apiVersion")
	}
	object, err := c.convertObject(object, string(to))
	if err != nil {
		return nil, err
	}
	result, err := target.asTyped(object, typed.AllowDuplicates)
	c.done[conversion{from, to}] = result
	return result, err
}

// convertObject does not prune a custom resource. On the reference too, a write cannot be
// tracked if the conversion leaves a field that the other version's schema lacks.
func (c *converter) convertObject(object kind.Object, apiVersion string) (kind.Object, error) {
	if c.tracker.kind.Traits.RoundTrips {
		return c.tracker.convert(c.ctx, object, apiVersion)
	}
	wanted := kind.Conversion{Objects: []kind.Object{jsonx.CloneObject(object)}, To: apiVersion}
	if convert := c.tracker.kind.Convert; convert != nil {
		if err := convert(c.ctx, &wanted); err != nil {
			return nil, err
		}
	}
	if len(wanted.Objects) != 1 || wanted.Objects[0] == nil {
		return nil, fmt.Errorf("the conversion to %s did not return one object", apiVersion)
	}
	object = wanted.Objects[0]
	object["apiVersion"] = apiVersion
	_, err := jsonx.Normalize(object)
	return object, err
}

// IsMissingVersionError tells the library to drop the manager.
func (c *converter) IsMissingVersionError(err error) bool { return errors.Is(err, errNoSuchVersion) }
