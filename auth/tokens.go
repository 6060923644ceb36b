package auth

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// BearerToken returns the token in a request's Authorization header, or else in
// its WebSocket protocols, where browsers put it. Without one it returns "".
func BearerToken(r *http.Request) string {
	if values := r.Header["Authorization"]; len(values) > 0 {
		scheme, rest, _ := strings.Cut(strings.TrimSpace(values[0]), " ")
		if strings.EqualFold(scheme, "bearer") {
			token, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
			return token
		}
	}
	for _, value := range r.Header["Sec-Websocket-Protocol"] {
		for protocol := range strings.SplitSeq(value, ",") {
			if encoded, ok := strings.CutPrefix(strings.TrimSpace(protocol), "base64url.bearer.authorization.k8s.io."); ok {
				if token, err := base64.RawURLEncoding.DecodeString(encoded); err == nil {
					return string(token)
				}
				return encoded // a malformed token must get 401, and not count as anonymous
			}
		}
	}
	return ""
}

// Tokens returns an authenticator of fixed bearer tokens, the keys of the map.
func Tokens(users map[string]User) Authenticator {
	t := make(tokens, len(users))
	for token, u := range users {
		u.Groups = slices.Clone(u.Groups)
		t[digest(token)] = &u
	}
	return t
}

// tokens are kept by their digests, so the time that a lookup takes says nothing of a token.
type tokens map[[sha256.Size]byte]*User

func digest(token string) [sha256.Size]byte {
	var buffer [128]byte // spares most tokens an allocation
	return sha256.Sum256(append(buffer[:0], token...))
}

func (t tokens) Authenticate(r *http.Request) (*User, error) {
	token := BearerToken(r)
	if token == "" {
		return nil, nil
	}
	return t[digest(token)], nil
}

// ReadTokenFile returns an authenticator of the tokens in a file like that of
// kube-apiserver's --token-auth-file, which has a line for each:
//
//	token,user,uid,"group1,group2"
//
// The groups are optional. An error names the line, and never a token.
func ReadTokenFile(path string) (Authenticator, error) {
	users, err := parseFile(path, parseTokens)
	if err != nil {
		return nil, err
	}
	return Tokens(users), nil
}

// parseFile passes a file's text to parse, whose errors begin with a line's number.
func parseFile[T any](path string, parse func(text []byte) (T, error)) (result T, err error) {
	text, err := manifest.ReadText(path)
	if err != nil {
		return result, fmt.Errorf("auth: %w", err)
	}
	if result, err = parse(text); err != nil {
		return result, fmt.Errorf("auth: %s: %w", path, err)
	}
	return result, nil
}

func parseTokens(text []byte) (map[string]User, error) {
	users, lines := map[string]User{}, map[string]int{}
	number := 0
	// Line by line, so that an open quote cannot take the next user's token for a group.
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimSpace(line)
		if len(bytes.Trim(line, ",;\t \"")) == 0 || line[0] == '#' {
			continue
		}
		token, user, err := parseTokenLine(line)
		if err == nil && lines[token] != 0 {
			err = fmt.Errorf("the token is that of line %d", lines[token])
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		users[token], lines[token] = user, number
	}
	return users, nil
}

func parseTokenLine(line []byte) (token string, user User, err error) {
	reader := csv.NewReader(bytes.NewReader(line))
	reader.Comma = separatorOf(line)
	reader.TrimLeadingSpace = reader.Comma != '\t' // it would swallow an empty column
	fields, err := reader.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		return "", User{}, errors.New(`a quote is out of place: want token,user,uid,"group1,group2"`)
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	if err := checkTokenFields(fields); err != nil {
		return "", User{}, err
	}
	user = User{Name: fields[1], UID: fields[2]}
	if len(fields) > 3 {
		for group := range strings.SplitSeq(fields[3], ",") {
			if group = strings.TrimSpace(group); group != "" {
				user.Groups = append(user.Groups, group)
			}
		}
	}
	return fields[0], user, nil
}

// separatorOf returns what follows a line's token: a comma, or the semicolon or tab of a spreadsheet. No token holds one.
func separatorOf(line []byte) rune {
	i := bytes.IndexAny(line, ",;\t")
	if i < 0 {
		return ','
	}
	if rest := bytes.TrimLeft(line[i:], " \t"); len(rest) > 0 && (rest[0] == ',' || rest[0] == ';') {
		return rune(rest[0]) // any tabs before it are padding
	}
	return '\t'
}

func checkTokenFields(fields []string) error {
	switch {
	case len(fields) < 3:
		return fmt.Errorf("want at least 3 columns separated by commas (token,user,uid), found %d", len(fields))
	case len(fields) > 4 && strings.Join(fields[4:], "") != "":
		return errors.New(`more than 4 columns: put several groups in quotes, as in "group1,group2"`)
	case fields[0] == "":
		return errors.New("the token is empty")
	case strings.ContainsFunc(fields[0], func(r rune) bool { return r == ' ' || r == ';' || !unicode.IsPrint(r) }):
		return errors.New("the token holds a space, a semicolon or an invisible character")
	case fields[1] == "":
		return errors.New("the user's name is empty")
	case strings.EqualFold(fields[0], "token") && slices.Contains([]string{"uid", "id", "userid", "user_id", "user id", "user uid"}, strings.ToLower(fields[2])):
		// Read as a user, it would let in anyone who sends the word "token".
		return errors.New("this is a header: remove it, or begin it with #")
	}
	return nil
}
