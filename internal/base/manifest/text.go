package manifest

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's text as UTF-8 with LF. The file is UTF-8, unless a byte order mark says that it is UTF-16.
func Text(data []byte) ([]byte, error) {
	text, fault := decodeText(data)
	if fault != nil {
		return nil, fmt.Errorf("line %d: %s", fault.Line, fault.Message)
	}
	return text, nil
}

// ReadText is [Text] for the file at a path. Its errors name the file.
func ReadText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, err = Text(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func decodeText(data []byte) ([]byte, *Error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{Line: 1, Message: err.Error()}
	}
	// A byte order mark starts a line where files were concatenated.
	for _, lineEnd := range []string{"\r\n", "\r", "\n\ufeff"} {
		text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Error{Line: number, Message: "the encoding is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8"}
		}
	}
	return text, nil
}
