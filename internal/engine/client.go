package engine

import (
	"context"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/stack"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// A Level says how much of the write path one of the server's own writes takes.
type Level int

const (
	// Admitted is the whole path, as a client's write takes it.
	Admitted Level = iota
	// Validated leaves out admission, and an update leaves managedFields as they are.
	Validated
	// Trusted is Validated, except that an update is neither prepared nor validated.
	Trusted
)

// serverManager owns the fields that the server writes.
const serverManager = "kube-apiserver"

// A Client is the one entry for the server's own writes: those of its controllers, plugins and kinds, and the
// objects that it starts with. Nothing is forbidden to it. It is an [admission.Client], with the shortcuts of shortcut.go.
type Client struct {
	// The embedded interface is nil. It provides only the unexported method by which admission.Client is sealed.
	admission.Client

	engine *Engine
	author string
	level  Level
	// user is whom admission sees, and manager owns the fields.
	user    auth.User
	manager string
	// gate is nil for a part of the server, whose calls end before the server does.
	gate Gate
}

// A Gate admits a call from outside the server, unless that is closing. The
// context ends when the server closes, which then waits until leave has been called.
type Gate func(ctx context.Context) (inside context.Context, leave func(), err error)

// As returns the Client of an author, which is a part of the server such as "garbagecollector".
func (e *Engine) As(author string, level Level) *Client {
	user := registry.ServerUser()
	return &Client{engine: e, author: author, level: level, user: user, manager: serverManager}
}

// AsUser returns a Client that admission takes for a user, and whose fields a manager owns. No authorizer is asked.
func (c *Client) AsUser(user auth.User, manager string) *Client {
	other := *c
	other.user, other.manager = user, manager
	return &other
}

// ForProgram returns the Client of the program that embeds the server, whose fields a manager owns.
func (e *Engine) ForProgram(manager string, gate Gate) *Client {
	c := e.As(manager, Admitted)
	c.manager, c.gate = manager, gate
	return c
}

// Engine returns what the Client calls.
func (c *Client) Engine() *Engine { return c.engine }

// Enter passes the Client's Gate, if it has one.
func (c *Client) Enter(ctx context.Context) (_ context.Context, leave func(), _ error) {
	if c.gate == nil {
		return ctx, func() {}, nil
	}
	return c.gate(ctx)
}

func (c *Client) newWrite(ref admission.Ref, change Change) *Write {
	return &Write{
		Ref: ref, Change: change, User: c.user, Manager: c.manager,
		FieldValidation: metav1.FieldValidationIgnore, author: c.author, level: c.level,
	}
}

// run makes a write. No handler is above it to catch a plugin's panic.
func (c *Client) run(ctx context.Context, w *Write) (result *Result, err error) {
	ctx, leave, err := c.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	stack.GrowForWrite()
	defer c.engine.catch(&err, c.author)
	result, err = c.engine.Write(ctx, w)
	if err != nil && c.engine.Witness != nil {
		c.engine.Witness.Refused(c.author, w, err)
	}
	return result, err
}

// act is run for a review or an action.
func (c *Client) act(ctx context.Context, w *Write, sent body.Body) (*Result, error) {
	ctx, leave, err := c.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	return c.engine.Act(context.WithValue(ctx, actorKey{}, c.author), w, sent)
}

// Create implements [admission.Client].
func (c *Client) Create(ctx context.Context, ref admission.Ref, object kind.Object) (kind.Object, error) {
	return objectOf(c.post(ctx, ref, object, false))
}

// Post is Create that neither decodes its result nor converts it: the entry is as it is stored.
func (c *Client) Post(ctx context.Context, ref admission.Ref, object kind.Object) (*Result, error) {
	return c.post(ctx, ref, object, true)
}

func (c *Client) post(ctx context.Context, ref admission.Ref, object kind.Object, asStored bool) (*Result, error) {
	view, err := c.engine.mustView(ctx, &ref)
	if err != nil {
		return nil, err
	}
	if ref.Namespace == "" {
		ref.Namespace = jsonx.String(object, "metadata", "namespace")
	}
	typed := kind.Object{}
	if ref.Subresource == "" {
		typed["apiVersion"], typed["kind"] = view.APIVersion, view.Resource.Name
	}
	maps.Copy(typed, object)
	sent := body.Body{Media: body.JSON, Data: jsonx.AppendObject(nil, typed)}
	w := c.newWrite(ref, Create{sent})
	w.asStored = asStored
	if sub := view.Subresource(ref.Subresource); sub != nil && sub.Create != nil || view.Resource.Review != nil {
		return c.act(ctx, w, sent)
	}
	if ref.Subresource != "" {
		return nil, NoSuchResource()
	}
	return c.run(ctx, w)
}

// Update implements [admission.Client].
func (c *Client) Update(ctx context.Context, ref admission.Ref, change func(kind.Object) error) (kind.Object, error) {
	return objectOf(c.Edit(ctx, ref, func(object kind.Object) error {
		if meta := metaOf(object); meta["managedFields"] != nil {
			meta["managedFields"] = jsonx.Clone(meta["managedFields"])
		}
		return change(object)
	}))
}

// Edit is Update that does not decode its result. The change must leave the entries of managedFields as they are.
func (c *Client) Edit(ctx context.Context, ref admission.Ref, change func(kind.Object) error) (*Result, error) {
	view, err := c.engine.mustView(ctx, &ref)
	if err != nil {
		return nil, err
	}
	w := c.newWrite(ref, edit(change))
	if sub := view.Subresource(ref.Subresource); sub != nil && sub.Create != nil {
		w.level = max(w.level, Validated) // this is the work of an action, which has been admitted
	}
	return c.run(ctx, w)
}

// Apply is a server-side apply that takes the fields in conflict.
func (c *Client) Apply(ctx context.Context, ref admission.Ref, manager string, configuration kind.Object) error {
	w := c.newWrite(ref, Apply{Data: jsonx.AppendObject(nil, configuration), Force: true})
	w.Manager = manager
	_, err := c.run(ctx, w)
	return err
}

// Delete implements [admission.Client].
func (c *Client) Delete(ctx context.Context, ref admission.Ref, options metav1.DeleteOptions) error {
	w := c.newWrite(ref, nil)
	w.Delete, w.DryRun = &options, len(options.DryRun) > 0
	_, err := c.run(ctx, w)
	return err
}

func objectOf(result *Result, err error) (kind.Object, error) {
	if err != nil || result.Entry == nil {
		return nil, err
	}
	return registry.Decode(result.Entry)
}

// Get implements [admission.Client].
func (c *Client) Get(ctx context.Context, ref admission.Ref) (kind.Object, error) {
	return objectOf(c.engine.Get(ctx, &ref, ""))
}

// List implements [admission.Client].
func (c *Client) List(ctx context.Context, ref admission.Ref) ([]kind.Object, error) {
	ref.Name = ""
	page, err := c.engine.List(ctx, &Query{Ref: ref})
	if err != nil {
		return nil, err
	}
	var objects []kind.Object
	for entry, err := range page.Entries {
		var object kind.Object
		if err == nil {
			object, err = registry.Decode(entry)
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// Authorize implements [admission.Client].
func (c *Client) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return c.engine.Authorizer.Authorize(ctx, r)
}

func (e *Engine) mustView(ctx context.Context, ref *admission.Ref) (*registry.View, error) {
	view, err := e.View(ctx, ref)
	if err == nil && view == nil {
		err = NoSuchResource()
	}
	return view, err
}
