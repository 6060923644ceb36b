package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	const want = `alice creates: colors, by alice
alice stores a password: configmaps "login" is forbidden: ValidatingAdmissionPolicy 'no-passwords' with binding 'no-passwords' denied request: a password belongs in a Secret
bob reads: colors, by alice
bob creates: configmaps is forbidden: User "bob" cannot create resource "configmaps" in API group "" in the namespace "shop"
a stranger reads: Unauthorized
`
	if out.String() != want {
		t.Errorf("printed\n%s\nwant\n%s", &out, want)
	}
}
