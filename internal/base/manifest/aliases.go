package manifest

import (
	"bytes"
	"errors"

	yaml "go.yaml.in/yaml/v2"
)

// maxExpanded is how many bytes of strings a short document may grow to through its aliases.
const maxExpanded = 12 << 20

// CheckAliases refuses a YAML document whose aliases repeat long strings. The YAML library counts only nodes.
func CheckAliases(text []byte) error {
	if !bytes.ContainsRune(text, '&') || !bytes.ContainsRune(text, '*') {
		return nil
	}
	var value any
	if err := yaml.Unmarshal(text, &value); err != nil {
		return err
	}
	return checkExpansion(text, value)
}

// checkExpansion is CheckAliases for a text that has been parsed already.
func checkExpansion(text []byte, value any) error {
	if textSize(value) > max(maxExpanded, 2*len(text)) {
		return errors.New("yaml: document contains excessive aliasing")
	}
	return nil
}

func textSize(value any) (size int) {
	switch v := value.(type) {
	case string:
		return len(v)
	case []any:
		for _, item := range v {
			size += textSize(item)
		}
	case map[any]any:
		for key, item := range v {
			size += textSize(key) + textSize(item)
		}
	}
	return size
}
