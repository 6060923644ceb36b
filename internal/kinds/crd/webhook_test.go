package crd_test

import (
	"net/http"
	"testing"
	"testing/synctest"
)

func TestAClientsTimeoutInsideAConversionIs504(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := withHook(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		s.want(504, "PATCH", widgetsV2+"/a?timeout=2s", `{spec: {size: 9}}`)
	})
}
