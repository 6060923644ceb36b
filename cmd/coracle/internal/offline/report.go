package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Report is the outcome of [Validate]. Its JSON form is the output of "coracle validate -o json".
type Report struct {
	Valid    bool      `json:"valid"`
	Objects  int       `json:"objects"`
	Errors   []Finding `json:"errors"`
	Warnings []Finding `json:"warnings"`
}

// A Finding is an error or a warning at a place in a file.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// The object is absent for a fault in a file's text.
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	Field      string `json:"field,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Message    string `json:"message"`
	// Releases are those in which it appears, if several were checked.
	Releases []string `json:"releases,omitempty"`
}

// String returns "file:line:column: kind/name: field: message" as one line, with control characters escaped.
func (f Finding) String() string {
	text := fmt.Sprintf("%s:%d:%d: ", f.File, f.Line, f.Column)
	if f.Kind != "" {
		text += f.Kind + "/" + f.Name + ": "
	}
	if f.Field != "" {
		text += f.Field + ": "
	}
	text += f.Message
	if f.Releases != nil {
		text += " [in " + strings.Join(f.Releases, ", ") + "]"
	}
	var line strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

func (r *Report) add(v verdict) {
	r.Errors, r.Warnings = append(r.Errors, v.errors...), append(r.Warnings, v.warnings...)
}

func (r *Report) finish() {
	byPlace := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}
	slices.SortStableFunc(r.Errors, byPlace)
	slices.SortStableFunc(r.Warnings, byPlace)
	r.Valid = len(r.Errors) == 0
}
