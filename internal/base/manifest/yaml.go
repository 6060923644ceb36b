package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	yaml "go.yaml.in/yaml/v2"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// DecodeYAML gives the value that kubectl would send for one document. It uses the parser
// of sigs.k8s.io/yaml directly, to bound what aliases expand to before any copy is made.
func DecodeYAML(text []byte) (any, error) {
	var value any
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&value); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// The parser stops where the first value ends, and what follows would be lost in silence.
	if err := decoder.Decode(new(any)); err == nil {
		return nil, errors.New("a second document has no separator")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := checkExpansion(text, value); err != nil {
		return nil, err
	}
	return jsonValue(value)
}

// jsonValue turns what the parser gives into a JSON value.
func jsonValue(v any) (_ any, err error) {
	switch v := v.(type) {
	case map[any]any:
		object := make(map[string]any, len(v))
		for key, value := range v {
			if key == nil {
				return nil, errors.New("a key is null; put it in quotes")
			}
			if number, ok := key.(float64); ok {
				key = strconv.FormatFloat(number, 'g', -1, 32)
			}
			if object[fmt.Sprint(key)], err = jsonValue(value); err != nil {
				return nil, err
			}
		}
		return object, nil
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			if list[i], err = jsonValue(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("JSON has no number %v", v)
		}
		return jsonx.Decode(jsonx.Append(nil, v)) // 1.0 is sent as 1
	}
	return jsonx.Normalize(v)
}

// explainYAML takes the line out of the parser's error. Lines count from 1.
func explainYAML(err error, text []byte) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	message = strings.TrimSpace(strings.TrimPrefix(message, "unmarshal errors:"))
	message, _, _ = strings.Cut(message, "\n")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		message = rest
		if countsFromZero(message) {
			line++
		}
		return max(1, min(line, 1+lineCount(bytes.TrimRight(text, "\n")))), message
	}
	// Some errors have no line, but name the text that caused them.
	at := -1
	if anchor, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		anchor, _, _ = strings.Cut(anchor, "'")
		at = bytes.Index(text, []byte("*"+anchor))
	} else if strings.HasPrefix(message, "invalid map key") {
		at, message = bytes.Index(text, []byte("{{")), "a key is not a scalar; is this a template?"
	} else if strings.HasPrefix(message, "control characters") {
		at = bytes.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	}
	return 1 + lineCount(text[:max(at, 0)]), message
}

// countsFromZero reports whether an error is about the grammar. The parser numbers the lines of those from 0.
func countsFromZero(message string) bool {
	switch strings.TrimPrefix(message, "did not find expected ") {
	case "key", "node content", "'-' indicator", "',' or ']'", "',' or '}'", "<document start>":
		return true
	}
	return false
}

// hint names a slip that is hard to see, on an error's line or the one before it, where the parser may have missed it.
func hint(text []byte, errorLine int) string {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		isComment := bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) // the parser may fail only many lines later
		if number > errorLine || number < errorLine-1 && !isComment {
			continue
		}
		switch start := bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(start, []byte("\t")):
			return " (indent with spaces, not tabs)"
		case bytes.HasPrefix(start, []byte("```")):
			return " (remove the Markdown code fence)"
		case isComment:
			return " (// starts no comment in YAML or JSON)"
		case bytes.ContainsRune(line, '\u00a0'):
			return " (replace the no-break space, U+00A0, with a plain one)"
		}
	}
	return ""
}
