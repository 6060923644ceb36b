package rest

import (
	"slices"
	"unicode/utf8"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// When a reply's warnings pass the total, each is cut to the item's length, and those that still do not fit are dropped.
const (
	warningsTotal = 4096
	warningItem   = 256
)

// warn adds Warning headers, each text once. One that cannot stand in a header is left out.
func (c *call) warn(texts []string) {
	total := 0
	for _, text := range texts {
		total += utf8.RuneCountInString(text)
	}
	header, sent := c.w.Header(), 0
	for _, text := range texts {
		if sent >= warningsTotal {
			return
		}
		if runes := []rune(text); total > warningsTotal && len(runes) > warningItem {
			text = string(runes[:warningItem])
		}
		value, err := utilnet.NewWarningHeader(299, "", text)
		if err == nil && text != "" && !slices.Contains(header["Warning"], value) {
			header["Warning"], sent = append(header["Warning"], value), sent+utf8.RuneCountInString(text)
		}
	}
}
