package jsonx

import "testing"

// scanned rebuilds a value through the skimmer's own steps.
func scanned(in *Scanner) any {
	switch {
	case in.At < len(in.Text) && in.Text[in.At] == '{':
		object := map[string]any{}
		for key := range in.Members() {
			name, _ := Decode([]byte(`"` + key + `"`))
			text, _ := name.(string)
			object[text] = scanned(in)
		}
		return object
	case in.At < len(in.Text) && in.Text[in.At] == '[':
		list := []any{}
		for range in.Items() {
			list = append(list, scanned(in))
		}
		return list
	}
	return in.Value()
}

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a":{"b":[1,{"c":"}"}],"d":null},"e\"":"\\","f":[[],{}],"g":"\\\"]"}`, `[1.5,-2,true]`, `{"a":`, `{"a`, `{,}`, `[,,`, `"\`, `]`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		scanned(&Scanner{Text: text}) // it must end, whatever the text
		want, err := Decode(text)
		if err != nil {
			return
		}
		canonical := Append(nil, want)
		want, _ = Decode(canonical)
		if got := scanned(&Scanner{Text: canonical}); !Equal(got, want) {
			t.Errorf("skimming %s gives %v", canonical, got)
		}
		if whole := (&Scanner{Text: canonical}).Raw(); len(whole) != len(canonical) {
			t.Errorf("skipping %s stops after %s", canonical, whole)
		}
	})
}
