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

// maxExpansion is how many bytes aliases may add to a document.
const maxExpansion = 16 << 20

// decodeYAML gives the value that kubectl would send for one document. It uses the parser
// of sigs.k8s.io/yaml directly, to bound what aliases expand to before any copy is made.
func decodeYAML(text []byte) (any, error) {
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
	c := converter{room: 2*len(text) + maxExpansion}
	return c.value(value), c.err
}

// A converter turns what the parser gives into JSON values, and remembers what could not be.
type converter struct {
	room int
	err  error
}

func (c *converter) value(v any) any {
	if c.room--; c.room < 0 {
		c.err = fmt.Errorf("aliases expand to more than %d MiB", maxExpansion>>20)
		return nil
	}
	switch v := v.(type) {
	case map[any]any:
		object := make(map[string]any, len(v))
		for key, value := range v {
			object[c.key(key)] = c.value(value)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = c.value(item)
		}
		return list
	case string:
		c.room -= len(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			c.err = fmt.Errorf("JSON has no number %v", v)
		} else if n, err := jsonx.Decode(jsonx.Append(nil, v)); err == nil {
			return n // 1.0 is sent as 1
		}
		return nil
	}
	v, err := jsonx.Normalize(v)
	if err != nil {
		c.err = err
	}
	return v
}

func (c *converter) key(key any) string {
	switch key := key.(type) {
	case string:
		c.room -= len(key)
		return key
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32)
	case nil:
		c.err = errors.New("a key is null; put it in quotes")
	}
	return fmt.Sprint(key)
}

// explainYAML takes the line out of the parser's error. Lines count from 1.
func explainYAML(err error, text []byte) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	message = strings.TrimSpace(strings.TrimPrefix(message, "unmarshal errors:"))
	message, _, _ = strings.Cut(message, "\n")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		if message = rest; countsFromZero(message) {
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
func hint(text []byte, number int) string {
	for line := range bytes.Lines(text) {
		if number--; number > 1 || number < 0 {
			continue
		}
		switch start := bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(start, []byte("\t")):
			return " (indent with spaces, not tabs)"
		case bytes.HasPrefix(start, []byte("```")):
			return " (remove the Markdown code fence)"
		case bytes.HasPrefix(start, []byte("//")):
			return " (// starts no comment in YAML or JSON)"
		case bytes.ContainsRune(line, '\u00a0'):
			return " (replace the no-break space, U+00A0, with a plain one)"
		}
	}
	return ""
}
