package manifest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// Text returns a file's text as UTF-8 with LF, without a byte order mark, from UTF-8 or UTF-16.
func Text(data []byte) ([]byte, error) {
	text, fault := decodeText(data)
	if fault != nil {
		return nil, fmt.Errorf("line %d: %s", fault.Line, fault.Message)
	}
	return text, nil
}

func decodeText(data []byte) ([]byte, *Error) {
	if order := utf16Order(data); order != nil {
		data = fromUTF16(data, order)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if joint := []byte("\n" + byteOrderMark); bytes.Contains(data, joint) { // files were concatenated
		data = bytes.ReplaceAll(data, joint, []byte("\n"))
	}
	if isText(data) {
		return data, nil
	}
	number := 1
	for line := range bytes.Lines(data) {
		if !isText(line) {
			break
		}
		number++
	}
	return nil, &Error{Line: number, Message: "the text is neither UTF-8 nor UTF-16; save the file as UTF-8"}
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// utf16Order knows UTF-16 by its byte order mark, or by the zero byte of a first character that is ASCII.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xff && data[1] == 0xfe, data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0:
		return binary.BigEndian
	}
	return nil
}

// fromUTF16 converts up to the first fault, which it marks with a byte that is not UTF-8.
func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	if len(data) > 0 {
		return append(text, 0xff)
	}
	return text
}
