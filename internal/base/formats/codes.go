package formats

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isHostname has two rules. A bare name may have a dash only as its second character.
// A dotted name may have dashes inside its labels, and ends in a label of two or more letters.
func isHostname(s string) bool {
	if len(s) > 255 {
		return false
	}
	labels := strings.Split(s, ".")
	last := labels[len(labels)-1]
	for _, label := range labels[:len(labels)-1] {
		if len(label) > 63 || strings.Trim(label, "-") != label || !isHostText(strings.ReplaceAll(label, "-", "")) {
			return false
		}
	}
	if len(last) > 63 {
		return false
	}
	if len(labels) > 1 {
		return utf8.RuneCountInString(last) >= 2 && strings.TrimFunc(last, unicode.IsLetter) == ""
	}
	_, size := utf8.DecodeRuneInString(s)
	return isHostText(s[:size] + strings.TrimPrefix(s[size:], "-"))
}

func isHostText(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < '0' || r > '9') && !unicode.IsLetter(r) && !unicode.IsSymbol(r)
	})
}

// isUUID checks a UUID, given the characters that may start its third and fourth group. Each dash is optional.
func isUUID(s, versions, variants string) bool {
	for i, size := range []int{8, 4, 4, 4, 12} {
		if i > 0 {
			s = strings.TrimPrefix(s, "-")
		}
		if len(s) < size || !only(s[:size], hexDigits) || i == 2 && !only(s[:1], versions) || i == 3 && !only(s[:1], variants) {
			return false
		}
		s = s[size:]
	}
	return s == ""
}

func without(s string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(s, drop), "")
}

func isISBNGap(r rune) bool { return strings.ContainsRune(spaces+"-", r) }

func isISBN10(s string) bool {
	s = without(s, isISBNGap)
	if !fits(s, "9999999999") && !fits(s, "999999999X") {
		return false
	}
	sum := 0
	for i := range len(s) {
		sum += (i + 1) * strings.IndexByte(digits+"X", s[i])
	}
	return sum%11 == 0
}

func isISBN13(s string) bool {
	s = without(s, isISBNGap)
	sum := 0
	for i := range len(s) {
		sum += (1 + i%2*2) * int(s[i]-'0')
	}
	return len(s) == 13 && only(s, digits) && sum%10 == 0
}

// isCreditCard wants a known issuer's prefix and length, and Luhn's check digit. It overlooks all but digits.
func isCreditCard(s string) bool {
	s = without(s, func(r rune) bool { return r < '0' || r > '9' })
	var prefixes string
	switch len(s) {
	case 13:
		prefixes = "4"
	case 14:
		prefixes = "300 301 302 303 304 305 36 38"
	case 15:
		prefixes = "34 37 1800 2131"
	case 16:
		prefixes = "4 35 51 52 53 54 55 6011 65"
	}
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(s, prefix) {
			return luhnSum(s)%10 == 0
		}
	}
	return false
}

func luhnSum(s string) (sum int) {
	for i := range len(s) {
		n := int(s[len(s)-1-i]-'0') << (i % 2)
		sum += n/10 + n%10
	}
	return sum
}

func isSSN(s string) bool { return fits(strings.ReplaceAll(s, " ", "-"), "999-99-9999") }

func isHexColor(s string) bool {
	s = strings.TrimPrefix(s, "#")
	return (len(s) == 3 || len(s) == 6) && only(s, hexDigits)
}

func isRGBColor(s string) bool {
	s, opened := strings.CutPrefix(s, "rgb(")
	s, closed := strings.CutSuffix(s, ")")
	if !opened || !closed || strings.Count(s, ",") != 2 {
		return false
	}
	for part := range strings.SplitSeq(s, ",") {
		part = strings.Trim(part, spaces)
		if n, err := strconv.ParseUint(part, 10, 8); err != nil || strconv.FormatUint(n, 10) != part {
			return false
		}
	}
	return true
}

func isBase64(s string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" + digits + "+/"
	return s != "" && len(s)%4 == 0 && only(strings.TrimSuffix(strings.TrimSuffix(s, "="), "="), alphabet)
}
