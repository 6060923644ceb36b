package objectmeta

import "testing"

func TestRoundTrip(t *testing.T) {
	for in, want := range map[string]string{"a=b,c!=d": "a=b,c!=d", `a=b\,c`: `a=b\,c`, "a": "", "": ""} {
		if got, whole := FieldText(FieldRequirements(in)); got != want || !whole {
			t.Errorf("the field selector %q became %q, want %q", in, got, want)
		}
	}
	for in, want := range map[string]string{"a=b,!c,d,e!=f": "a in (b),!c,d,e notin (f)", "a>1,b": "b", "a in": ""} {
		if got, whole := LabelText(LabelRequirements(in)); got != want || !whole {
			t.Errorf("the label selector %q became %q, want %q", in, got, want)
		}
	}
}
