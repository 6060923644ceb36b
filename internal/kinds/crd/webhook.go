package crd

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	reviewKind        = "ConversionReview"
	conversionTimeout = 30 * time.Second
)

// A webhook converts the objects of one definition.
type webhook struct {
	client        *callout.Client
	endpoint      callout.Endpoint
	reviewVersion string
}

// convert makes one call for all objects, and replaces them only if the whole answer is sound.
func (w *webhook) convert(ctx context.Context, c *kind.Conversion) error {
	if len(c.Objects) == 0 {
		return nil
	}
	who := "conversion webhook for " + typeOf(c.Objects[0])
	answers, err := w.ask(ctx, c)
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // it is the client's time that has run out
	}
	if err != nil {
		// Not wrapped: the webhook's 404 or 409 must not become the answer to the client.
		return fmt.Errorf("%s failed: %s", who, err.Error())
	}
	if len(answers) != len(c.Objects) {
		return fmt.Errorf("%s returned %d objects, expected %d", who, len(answers), len(c.Objects))
	}
	converted := make([]kind.Object, len(answers))
	for i, answer := range answers {
		converted[i], _ = answer.(kind.Object)
		if err := checkType(converted[i], c.To, jsonx.String(c.Objects[i], "kind")); err != nil {
			return fmt.Errorf("%s returned invalid object at index %d: %w", who, i, err)
		}
		if err := restoreMetadata(converted[i], jsonx.Map(c.Objects[i], "metadata")); err != nil {
			return fmt.Errorf("%s returned %w", who, err)
		}
	}
	copy(c.Objects, converted)
	return nil
}

func checkType(object kind.Object, apiVersion, name string) error {
	if object == nil {
		return errors.New("not a JSON object")
	}
	if got := jsonx.String(object, "apiVersion"); got != apiVersion {
		return fmt.Errorf("invalid groupVersion (expected %s, received %s)", apiVersion, got)
	}
	if got := jsonx.String(object, "kind"); got != name {
		return fmt.Errorf("invalid kind (expected %s, received %s)", name, got)
	}
	return nil
}

func (w *webhook) ask(ctx context.Context, c *kind.Conversion) ([]any, error) {
	objects := make([]any, len(c.Objects))
	for i, object := range c.Objects {
		objects[i] = object
	}
	uid := string(uuid.NewUUID())
	request := kind.Object{
		"apiVersion": group + "/" + w.reviewVersion, "kind": reviewKind,
		"request": kind.Object{"uid": uid, "desiredAPIVersion": c.To, "objects": objects},
		// The reference sends an empty response along, and there are webhooks that fill it in without making one.
		"response": kind.Object{"uid": "", "convertedObjects": nil, "result": kind.Object{"metadata": kind.Object{}}},
	}
	body, err := w.client.Post(ctx, callout.Call{Endpoint: w.endpoint, Timeout: conversionTimeout, Body: jsonx.Append(nil, request)})
	if err != nil {
		return nil, err
	}
	review, err := jsonx.DecodeObject(body)
	if err != nil {
		return nil, fmt.Errorf("the reply is not a %s: %w", reviewKind, err)
	}
	if err := w.checkReview(review, uid); err != nil {
		return nil, err
	}
	return jsonx.List(review, "response", "convertedObjects"), nil
}

// checkReview asks less of v1beta1, whose webhooks need repeat neither the type nor the UID.
func (w *webhook) checkReview(review kind.Object, uid string) error {
	strict := w.reviewVersion == "v1"
	if want := apiVersion + ", Kind=" + reviewKind; strict && typeOf(review) != want {
		return fmt.Errorf("expected webhook response of %s, got %s", want, typeOf(review))
	}
	response := jsonx.Map(review, "response")
	if response == nil {
		return errors.New("no response provided")
	}
	if got := jsonx.String(response, "uid"); strict && got != uid {
		return fmt.Errorf("expected response.uid=%q, got %q", uid, got)
	}
	switch result, message := jsonx.String(response, "result", "status"), jsonx.String(response, "result", "message"); {
	case result == metav1.StatusSuccess:
		return nil
	case message != "":
		return errors.New(message)
	default:
		return fmt.Errorf("response.result.status was '%s', not 'Success'", result)
	}
}
