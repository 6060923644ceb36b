package auth

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseTokens(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"groups are optional", "s3cret,alice,1", "map[s3cret:{alice 1 [] map[]}]"},
		{"spaces, comments and empty rows", "# users\n\n,,,\n s3cret , alice, 1, \"a, b\",,\n", "map[s3cret:{alice 1 [a b] map[]}]"},
		{"too few columns", "\ns3cret;alice", "line 2: want at least 3 columns"},
		{"groups without quotes", "s3cret,alice,1,a,b", "line 1: more than 4 columns"},
		{"an open quote stays on its line", "t,alice,1,\"a\ns3cret,bob,2,b\"", "line 1: a quote is out of place"},
		{"no token", ",alice,1", "line 1: the token is empty"},
		{"no user", "s3cret,,1", "line 1: the user's name is empty"},
		{"tabs for commas", "s3cret\talice\t\ta,b,c", "map[s3cret:{alice  [a b c] map[]}]"},
		{"a tab as padding", "s3cret\t,alice,1", "map[s3cret:{alice 1 [] map[]}]"},
		{"a semicolon in a token", "s3cret;x,alice,1", "line 1: want at least 3 columns"},
		{"semicolons for commas", ";;;\ns3cret;alice;1;a,b,c", "map[s3cret:{alice 1 [a b c] map[]}]"},
		{"a token twice", "s3cret,alice,1\ns3cret,bob,2", "line 2: the token is that of line 1"},
		{"a header", "Token,User,ID,Groups", "line 1: this is a header"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			users, err := parseTokens([]byte(tc.text))
			got := fmt.Sprint(users)
			if err != nil {
				if got = err.Error(); strings.Contains(got, "s3cret") {
					t.Errorf("the error %q holds a token", got)
				}
			}
			if !strings.HasPrefix(got, tc.want) {
				t.Errorf("parseTokens(%q) = %s, want %s", tc.text, got, tc.want)
			}
		})
	}
}

func TestTokenFileFromWindows(t *testing.T) {
	text := []byte{0xff, 0xfe}
	for _, c := range []byte("a,alice,1\r\nb,bob\r\n") {
		text = append(text, c, 0)
	}
	path := filepath.Join(t.TempDir(), "tokens.csv")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadTokenFile(path); err == nil || !strings.Contains(err.Error(), path+": line 2: ") {
		t.Errorf("ReadTokenFile = %v, want an error on line 2 of %s", err, path)
	}
}

const policyStart = `{"apiVersion":"` + abacVersion + `","kind":"Policy","spec":`

func TestParsePolicies(t *testing.T) {
	for line, want := range map[string]string{
		policyStart + `{"user":"a","readOnly":true}}`:                  `unknown field "spec.readOnly"`,
		policyStart + `{"user":"a"},"readonly":true}`:                  `unknown field "readonly"`,
		policyStart + `{"user":"a","readonly":"true"}}`:                "must be true or false",
		policyStart + `{"user":"a","readonly":true,"readonly":false}}`: "duplicate field",
		policyStart + `{"user":["a"]}}`:                                "spec.user must be a string",
		policyStart + `{"resource":"*"}}`:                              "neither a user nor a group",
		policyStart:                                                    "one whole JSON object",
		`{"user":"a"}`:                                                 `want {"apiVersion"`,
		`[]`:                                                           `want {"apiVersion"`,
	} {
		_, err := parsePolicies([]byte("# policies\n\n" + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("parsePolicies(%s) = %v, want %q on line 3", line, err, want)
		}
	}
}

func FuzzParseTokens(f *testing.F) {
	f.Add("t,alice,1,\"a,b\"\n# c\nu,bob,2")
	f.Add("\"t\"\"\",\",1")
	f.Fuzz(func(t *testing.T, text string) {
		users, _ := parseTokens([]byte(text))
		for token, user := range users {
			if token == "" || user.Name == "" || strings.Contains(fmt.Sprint(token, user), "\n") {
				t.Errorf("the token %q is that of %q", token, user)
			}
		}
	})
}

func FuzzParsePolicies(f *testing.F) {
	f.Add(policyStart + `{"user":"*","nonResourcePath":"*","readonly":true}}`)
	f.Add(policyStart + `{"group":"g","resource":"*"}}` + "\n{")
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := parsePolicies([]byte(text))
		if d, _ := all.Authorize(t.Context(), &Request{Verb: "get", Path: "/"}); d.Verdict == Allow {
			t.Errorf("%q allows a user without a name or a group", text)
		}
	})
}
