package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

const maxManagerName = 128

func invalidOptions(name string, errs field.ErrorList) error {
	if len(errs) == 0 {
		return nil
	}
	return status.Invalid(schema.GroupKind{Group: metav1.GroupName, Kind: name}, "", errs)
}

// number reads an integer parameter, which is nil if absent.
func number(query url.Values, name string) (*int64, error) {
	if !query.Has(name) {
		return nil, nil
	}
	n, err := strconv.ParseInt(query.Get(name), 10, 64)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return &n, nil
}

func optional(query url.Values, name string) *bool {
	if !query.Has(name) {
		return nil
	}
	return new(isSet(query, name))
}

// writeOptions returns the Write for a create, an update or a patch. Errs are those of the verb's own options.
func (c *call) writeOptions(name string, errs field.ErrorList) (*engine.Write, error) {
	w := &engine.Write{
		Ref: c.ref, User: c.User, DryRun: c.Query.Has("dryRun"),
		FieldManager: c.Query.Get("fieldManager"), FieldValidation: c.Query.Get("fieldValidation"),
	}
	if len(w.FieldManager) > maxManagerName {
		errs = append(errs, field.TooLong(field.NewPath("fieldManager"), "", maxManagerName))
	}
	for i, r := range w.FieldManager {
		if !unicode.IsPrint(r) && len(errs) < maxManagerName {
			errs = append(errs, field.Invalid(field.NewPath("fieldManager"), w.FieldManager, fmt.Sprintf("invalid character %#U (at position %d)", r, i)))
		}
	}
	errs = append(errs, checkDryRun(c.Query["dryRun"])...)
	if directives := []string{"", "Ignore", "Strict", "Warn"}; !slices.Contains(directives, w.FieldValidation) {
		errs = append(errs, field.NotSupported(field.NewPath("fieldValidation"), w.FieldValidation, directives))
	}
	if w.Manager = w.FieldManager; w.Manager == "" {
		w.Manager = cmp.Or(managerOf(c.r.UserAgent()), "unknown")
	}
	return w, invalidOptions(name, errs)
}

// managerOf makes a manager's name of a User-Agent's product.
func managerOf(userAgent string) string {
	product, _, _ := strings.Cut(userAgent, "/")
	product = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, product)
	end := min(len(product), maxManagerName)
	for end < len(product) && !utf8.RuneStart(product[end]) {
		end--
	}
	return product[:end]
}

func checkDryRun(values []string) field.ErrorList {
	if slices.ContainsFunc(values, func(v string) bool { return v != metav1.DryRunAll }) {
		return field.ErrorList{field.NotSupported(field.NewPath("dryRun"), values, []string{metav1.DryRunAll})}
	}
	return nil
}

// deleteOptions returns the Write for a deletion. Options in the body replace those in the URL.
func (c *call) deleteOptions() (*engine.Write, error) {
	data, err := c.readBody()
	if err != nil {
		return nil, err
	}
	o := &metav1.DeleteOptions{}
	if len(data) > 0 {
		err = c.decodeDeleteOptions(data, o)
		if err != nil && c.engine.Release.Since(35) && !errors.As(err, new(apierrors.APIStatus)) {
			err = apierrors.NewBadRequest(err.Error())
		}
	} else {
		err = queryDeleteOptions(c.Query, o)
	}
	if err != nil {
		return nil, err
	}
	var errs field.ErrorList
	if policy := o.PropagationPolicy; policy != nil {
		path, policies := field.NewPath("propagationPolicy"), []string{"Foreground", "Background", "Orphan", "nil"}
		if o.OrphanDependents != nil { //nolint:staticcheck // clients still send it
			errs = append(errs, field.Invalid(path, string(*policy), "orphanDependents and deletionPropagation cannot be both set"))
		}
		if !slices.Contains(policies[:3], string(*policy)) {
			errs = append(errs, field.NotSupported(path, string(*policy), policies))
		}
	}
	errs = append(errs, checkDryRun(o.DryRun)...)
	if c.engine.DeletesUnread(o) {
		errs = append(errs, checkUnreadDeletion(o, c.ref.Name == "")...)
	}
	return &engine.Write{Ref: c.ref, User: c.User, Delete: o, DryRun: len(o.DryRun) > 0}, invalidOptions("DeleteOptions", errs)
}

// checkUnreadDeletion refuses the options that could be heeded only by reading the object.
func checkUnreadDeletion(o *metav1.DeleteOptions, collection bool) (errs field.ErrorList) {
	refuse := func(wrong bool, detail string) {
		if wrong {
			errs = append(errs, field.Invalid(field.NewPath("ignoreStoreReadErrorWithClusterBreakingPotential"), true, detail))
		}
	}
	refuse(o.PropagationPolicy != nil, "cannot be set together with .propagationPolicy")
	refuse(o.OrphanDependents != nil, "cannot be set together with .orphanDependents") //nolint:staticcheck // clients still send it
	refuse(o.GracePeriodSeconds != nil, "cannot be set together with .gracePeriodSeconds")
	refuse(o.Preconditions != nil, "cannot be set together with .preconditions")
	refuse(collection && errs == nil, "is not allowed with DELETECOLLECTION, try again after removing the option")
	return errs
}

func (c *call) decodeDeleteOptions(data []byte, o *metav1.DeleteOptions) error {
	media, err := body.MediaOf(c.r.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	format := codec.Of("meta.k8s.io/v1", "DeleteOptions")
	object, _, err := body.Body{Media: media, Data: data}.Parse(format)
	if err != nil {
		return err
	}
	if name := cmp.Or(jsonx.String(object, "kind"), "DeleteOptions"); name != "DeleteOptions" {
		return fmt.Errorf("no kind %q is registered for version %q in scheme %q", name,
			cmp.Or(jsonx.String(object, "apiVersion"), "meta.k8s.io/v1"), "pkg/apis/meta/internalversion/scheme/register.go:27")
	}
	if _, err := format.Normalize(object); err != nil {
		return err
	}
	return json.Unmarshal(jsonx.Append(nil, object), o)
}

func queryDeleteOptions(query url.Values, o *metav1.DeleteOptions) (err error) {
	o.DryRun, o.OrphanDependents = query["dryRun"], optional(query, "orphanDependents") //nolint:staticcheck // clients still send it
	if query.Has("propagationPolicy") {
		o.PropagationPolicy = new(metav1.DeletionPropagation(query.Get("propagationPolicy")))
	}
	if query.Has("uid") {
		o.Preconditions = &metav1.Preconditions{UID: new(types.UID(query.Get("uid")))}
	}
	if query.Has("resourceVersion") {
		o.Preconditions = cmp.Or(o.Preconditions, &metav1.Preconditions{})
		o.Preconditions.ResourceVersion = new(query.Get("resourceVersion"))
	}
	o.GracePeriodSeconds, err = number(query, "gracePeriodSeconds")
	return err
}

// listOptions reads the options of a list, a watch or a deletecollection.
func (c *call) listOptions() (q *engine.Query, err error) {
	q = &engine.Query{
		Ref: c.ref, ResourceVersion: c.Query.Get("resourceVersion"), Continue: c.Query.Get("continue"),
		Match:         metav1.ResourceVersionMatch(c.Query.Get("resourceVersionMatch")),
		InitialEvents: optional(c.Query, "sendInitialEvents"), Bookmarks: isSet(c.Query, "allowWatchBookmarks"),
	}
	if _, err := number(c.Query, "timeoutSeconds"); err != nil {
		return nil, err
	}
	if limit, err := number(c.Query, "limit"); err != nil {
		return nil, err
	} else if limit != nil {
		q.Limit = *limit
	}
	if q.Labels, err = labels.Parse(c.Query.Get("labelSelector")); err == nil {
		q.Fields, err = fields.ParseSelector(c.Query.Get("fieldSelector"))
	}
	if err != nil {
		// A later apimachinery has other words than the reference's.
		return nil, apierrors.NewBadRequest(strings.ReplaceAll(err.Error(), ": a valid label key must", ": a qualified name must"))
	}
	if c.Verb == "watch" {
		return q, invalidOptions("ListOptions", checkWatch(q))
	}
	return q, invalidOptions("ListOptions", checkList(q))
}

func forbiddenMatch(detail string) *field.Error {
	return field.Forbidden(field.NewPath("resourceVersionMatch"), detail)
}

func checkList(q *engine.Query) (errs field.ErrorList) {
	if q.Match != "" {
		if q.ResourceVersion == "" {
			errs = append(errs, forbiddenMatch("resourceVersionMatch is forbidden unless resourceVersion is provided"))
		}
		if q.Continue != "" {
			errs = append(errs, forbiddenMatch("resourceVersionMatch is forbidden when continue is provided"))
		}
		if q.Match != metav1.ResourceVersionMatchExact && q.Match != metav1.ResourceVersionMatchNotOlderThan {
			errs = append(errs, field.NotSupported(field.NewPath("resourceVersionMatch"), string(q.Match), []string{"Exact", "NotOlderThan", ""}))
		}
		if q.Match == metav1.ResourceVersionMatchExact && q.ResourceVersion == "0" {
			errs = append(errs, forbiddenMatch(`resourceVersionMatch "exact" is forbidden for resourceVersion "0"`))
		}
	}
	if q.InitialEvents != nil {
		errs = append(errs, field.Forbidden(field.NewPath("sendInitialEvents"), "sendInitialEvents is forbidden for list"))
	}
	return errs
}

func checkWatch(q *engine.Query) (errs field.ErrorList) {
	if q.InitialEvents != nil && q.Match != metav1.ResourceVersionMatchNotOlderThan {
		errs = append(errs, forbiddenMatch("sendInitialEvents requires setting resourceVersionMatch to NotOlderThan"))
	}
	if q.Match == "" {
		return errs
	}
	if q.InitialEvents == nil {
		errs = append(errs, forbiddenMatch("resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided"))
	}
	if q.Match != metav1.ResourceVersionMatchNotOlderThan {
		errs = append(errs, field.NotSupported(field.NewPath("resourceVersionMatch"), string(q.Match), []string{"NotOlderThan"}))
	}
	if q.Continue != "" {
		errs = append(errs, forbiddenMatch("resourceVersionMatch is forbidden when continue is provided"))
	}
	return errs
}
