package rest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
)

func (c *call) get() error {
	if isSet(c.Query, "export") {
		return apierrors.NewBadRequest("the export parameter, deprecated since v1.14, is no longer supported")
	}
	return c.reply(c.engine.Get(c.r.Context(), &c.ref, c.Query.Get("resourceVersion")))
}

func (c *call) list() error {
	q, err := c.listOptions()
	if err != nil {
		return err
	}
	return c.replyPage(c.engine.List(c.r.Context(), q))
}

func (c *call) create() error {
	w, sent, err := c.withObject("CreateOptions")
	if err != nil {
		return err
	}
	w.Change = engine.Create{Body: sent}
	return c.write(w)
}

func (c *call) update() error {
	if !c.Named {
		return apierrors.NewBadRequest("name must be provided")
	}
	w, sent, err := c.withObject("UpdateOptions")
	if err != nil {
		return err
	}
	w.Change = engine.Replace{Body: sent}
	return c.write(w)
}

func (c *call) patch() error {
	contentType, _, _ := strings.Cut(c.r.Header.Get("Content-Type"), ";")
	patchType := types.PatchType(contentType)
	accepted := []string{string(types.JSONPatchType), string(types.MergePatchType), string(types.ApplyYAMLPatchType)}
	if c.view.Resource.Traits.StrategicMerge {
		accepted = slices.Insert(accepted, 2, string(types.StrategicMergePatchType))
	}
	if !slices.Contains(accepted, contentType) {
		err := body.Unsupported(accepted...)
		if !c.view.Resource.Traits.ExtensionRoutes {
			err.ErrStatus.Message, err.ErrStatus.Details = "415: Unsupported Media Type", &metav1.StatusDetails{}
		}
		return err
	}
	if !c.Named {
		return apierrors.NewBadRequest("name must be provided")
	}
	data, err := c.readBody()
	if err != nil {
		return err
	}
	var errs field.ErrorList
	var change engine.Change = &engine.Patch{Type: patchType, Data: data}
	if patchType == types.ApplyYAMLPatchType {
		change = engine.Apply{Data: data, Force: isSet(c.Query, "force")}
		if c.Query.Get("fieldManager") == "" {
			errs = append(errs, field.Required(field.NewPath("fieldManager"), "is required for apply patch"))
		}
	} else if c.Query.Has("force") {
		errs = append(errs, field.Forbidden(field.NewPath("force"), "may not be specified for non-apply patch"))
	}
	w, err := c.writeOptions("PatchOptions", errs)
	if err != nil {
		return err
	}
	w.Change = change
	return c.write(w)
}

func (c *call) delete() error {
	w, err := c.deleteOptions()
	if err != nil {
		return err
	}
	result, err := c.engine.Write(c.r.Context(), w)
	c.passOnRemarks(w)
	if orphan := w.Delete.OrphanDependents; err == nil && result.Pending && orphan != nil && !*orphan { //nolint:staticcheck // clients still send it
		return c.send(http.StatusAccepted, result)
	}
	return c.reply(result, err)
}

func (c *call) deleteCollection() error {
	q, err := c.listOptions()
	if err != nil {
		return err
	}
	w, err := c.deleteOptions()
	if err != nil {
		return err
	}
	page, err := c.engine.DeleteCollection(c.r.Context(), q, w)
	c.passOnRemarks(w)
	return c.replyPage(page, err)
}

// post answers a POST whose object is not stored, such as a review or an eviction.
func (c *call) post() error {
	w, sent, err := c.withObject("CreateOptions")
	if err != nil {
		return err
	}
	result, err := c.engine.Act(c.r.Context(), w, sent)
	c.passOnRemarks(w)
	return c.reply(result, err)
}

func (c *call) write(w *engine.Write) error {
	result, err := c.engine.Write(c.r.Context(), w)
	c.passOnRemarks(w)
	return c.reply(result, err)
}

// passOnRemarks gives the warnings of a write to the client, and its annotations to the audit log.
func (c *call) passOnRemarks(w *engine.Write) {
	c.warn(w.Warnings)
	c.outcome.Annotations = w.Annotations
}

// withObject reads a request whose body is an object.
func (c *call) withObject(options string) (w *engine.Write, sent body.Body, err error) {
	if sent.Media, err = body.MediaOf(c.r.Header.Get("Content-Type")); err != nil {
		return nil, sent, err
	}
	if sent.Data, err = c.readBody(); err != nil {
		return nil, sent, err
	}
	w, err = c.writeOptions(options, nil)
	return w, sent, err
}

func (c *call) readBody() ([]byte, error) {
	if c.r.ContentLength == 0 && c.r.Body == http.NoBody || c.r.Body == nil {
		return nil, nil
	}
	const maxReserved = 64 << 10 // a Content-Length alone must not make the server allocate more
	sent := bytes.NewBuffer(make([]byte, 0, min(max(c.r.ContentLength, 0), maxReserved)+bytes.MinRead))
	if _, err := sent.ReadFrom(io.LimitReader(c.r.Body, body.MaxSize+1)); err != nil {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the body of the request could not be read: %v", err))
	}
	if sent.Len() > body.MaxSize {
		return nil, apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", body.MaxSize))
	}
	c.outcome.Body = sent.Bytes()
	return sent.Bytes(), nil
}
