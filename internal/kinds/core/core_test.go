package core

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// The recorded cases hold the rules' wording. These tests hold what they cannot: sizes and invariants.

func TestDataSizeIsBounded(t *testing.T) {
	for size, wantErrors := range map[int]int{maxDataSize - 1: 0, maxDataSize: 0, maxDataSize + 1: 1} {
		text := strings.Repeat("x", size)
		encoded := map[string]any{"k": base64.StdEncoding.EncodeToString([]byte(text))}
		for name, tc := range map[string]struct {
			kind   kind.Kind
			object kind.Object
		}{
			"data":       {configMaps(), kind.Object{"data": map[string]any{"k": text}}},
			"binaryData": {configMaps(), kind.Object{"binaryData": encoded}},
			"secret":     {secrets(), kind.Object{"data": encoded}},
		} {
			if errs := tc.kind.Validate(t.Context(), &kind.Request{Object: tc.object}); len(errs) != wantErrors {
				t.Errorf("%s of %d bytes: %v, want %d errors", name, size, errs, wantErrors)
			}
		}
	}
}

func TestConvertedEventsAreNormalAndLoseNothing(t *testing.T) {
	for _, text := range []string{
		`{}`,
		`{"message":"m","count":2,"source":{"host":"h"},"involvedObject":{"name":"n"},"related":{},"reportingComponent":"c",
		  "reportingInstance":"i","firstTimestamp":"2020-01-01T00:00:00Z","lastTimestamp":"2021-01-01T00:00:00Z"}`,
	} {
		event, err := jsonx.DecodeObject([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := coreEvents().Versions[0].Codec.Normalize(event); err != nil {
			t.Fatal(err)
		}
		converted := jsonx.CloneObject(event)
		renameEventFields(converted, false)
		normal := jsonx.CloneObject(converted)
		if _, err := events().Versions[0].Codec.Normalize(normal); err != nil || !jsonx.Equal(normal, converted) {
			t.Errorf("converted to %v, whose normal form is %v, %v", converted, normal, err)
		}
		if back := asCoreEvent(converted); !jsonx.Equal(back, event) {
			t.Errorf("%v came back as %v", event, back)
		}
	}
}
