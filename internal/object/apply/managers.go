package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
)

// A managerID tells the entries of managedFields apart.
type managerID struct {
	name, subresource string
	// updatedAt is the apiVersion of an updater, which has an entry for each. It is empty for an applier.
	updatedAt string
}

func (id managerID) operation() string {
	if id.updatedAt == "" {
		return "Apply"
	}
	return "Update"
}

func (id managerID) compare(other managerID) int {
	return cmp.Or(strings.Compare(id.name, other.name), strings.Compare(id.operation(), other.operation()),
		strings.Compare(id.updatedAt, other.updatedAt), strings.Compare(id.subresource, other.subresource))
}

// A manager is an entry of managedFields.
type manager struct {
	managerID
	apiVersion string
	time       string // RFC 3339 in UTC, which sorts as text; it may be empty
	fields     fields // nil if it has none left
	entry      any    // what it was read from, until it changes
}

func (m *manager) set(f fields) {
	if len(f) == 0 {
		f = nil
	}
	m.fields, m.entry = f, nil
}

func (m *manager) lose(f fields) {
	if rest, less := minus(m.fields, f); less {
		m.set(rest)
	}
}

func (m *manager) touch(now time.Time) { m.time, m.entry = source.Timestamp(now), nil }

type managers []manager

func entriesOf(object kind.Object) []any { return jsonx.List(object, "metadata", "managedFields") }

// readManagers reads entries that the server wrote. It does not look into their fields.
func readManagers(entries []any) (managers, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	owners, index := make(managers, 0, len(entries)+1), map[managerID]int{}
	for i, entry := range entries {
		m, err := readManager(i, entry)
		if err != nil {
			return nil, err
		}
		if at, seen := index[m.managerID]; seen {
			owners[at] = m
			continue
		}
		index[m.managerID] = len(owners)
		owners = append(owners, m)
	}
	return owners, nil
}

func readManager(index int, value any) (manager, error) {
	entry, _ := value.(map[string]any)
	get := func(key string) string {
		s, _ := entry[key].(string)
		return s
	}
	m := manager{
		managerID:  managerID{name: get("manager"), subresource: get("subresource")},
		apiVersion: get("apiVersion"), time: get("time"), entry: value,
	}
	if f := child(entry, "fieldsV1"); len(f) > 0 {
		m.fields = f
	}
	switch operation, format := get("operation"), get("fieldsType"); {
	case operation != "Apply" && operation != "Update":
		return m, errors.New("operation must be `Apply` or `Update`")
	case m.apiVersion == "":
		return m, errors.New("apiVersion must not be empty")
	case format == "":
		return m, fmt.Errorf("missing fieldsType in managed fields entry %d", index)
	case format != "FieldsV1":
		return m, fmt.Errorf("invalid fieldsType %q in managed fields entry %d", format, index)
	case operation == "Update":
		m.updatedAt = m.apiVersion
	}
	return m, nil
}

// readUntrusted reads entries that a client or a plugin wrote.
func readUntrusted(entries []any) (managers, error) {
	owners, err := readManagers(entries)
	for i := range owners {
		m := &owners[i]
		f, err := canonical(m.entry.(map[string]any)["fieldsV1"])
		if err != nil {
			return nil, fmt.Errorf("error decoding versioned set of %q: %w", m.name, err)
		}
		m.set(seal(f, false))
	}
	return owners, err
}

func isEmptyEntry(value any) bool {
	entry, _ := value.(map[string]any)
	for _, v := range entry {
		if v != nil && v != "" {
			return false
		}
	}
	return true
}

func (owners managers) find(id managerID) *manager {
	for i := range owners {
		if owners[i].managerID == id {
			return &owners[i]
		}
	}
	return nil
}

// ensure returns a manager, which it adds without fields if need be.
func (owners *managers) ensure(id managerID, apiVersion string) *manager {
	if m := owners.find(id); m != nil {
		return m
	}
	*owners = append(*owners, manager{managerID: id, apiVersion: apiVersion})
	return &(*owners)[len(*owners)-1]
}

// compact drops the managers that own nothing.
func (owners managers) compact() managers {
	return slices.DeleteFunc(owners, func(m manager) bool { return m.fields == nil })
}

// maxUpdaters is how many entries with the operation Update an object keeps.
const maxUpdaters = 10

// capUpdaters folds the oldest updaters into one for each version, until few enough are left.
func (owners managers) capUpdaters() managers {
	if len(owners) <= maxUpdaters {
		return owners
	}
	slices.SortFunc(owners, func(a, b manager) int { return cmp.Or(strings.Compare(a.time, b.time), a.compare(b.managerID)) })
	excess := -maxUpdaters
	for _, m := range owners {
		if m.updatedAt != "" {
			excess++
		}
	}
	oldest, folded := map[string]*manager{}, map[string][]fields{}
	for _, m := range owners {
		if m.name == "ancient-changes" && m.updatedAt != "" && m.subresource == "" {
			oldest[m.updatedAt] = owners.find(m.managerID)
		}
	}
	for i := 0; i < len(owners) && excess > 0; i++ {
		switch m, into := &owners[i], oldest[owners[i].updatedAt]; {
		case m.updatedAt == "" || m == into:
		case into == nil:
			oldest[m.updatedAt] = m
		default:
			folded[m.updatedAt] = append(folded[m.updatedAt], m.fields)
			into.name, into.subresource, into.time = "ancient-changes", "", max(into.time, m.time)
			m.set(nil)
			excess--
		}
	}
	for version, sets := range folded {
		oldest[version].set(unionOf(append(sets, oldest[version].fields)))
	}
	return owners.compact()
}

// writeTo sets an object's managedFields, in the reference's order.
func (owners managers) writeTo(object kind.Object) {
	if len(owners) == 0 {
		jsonx.Delete(object, "metadata", "managedFields")
		return
	}
	slices.SortFunc(owners, func(a, b manager) int {
		return cmp.Or(strings.Compare(a.operation(), b.operation()), strings.Compare(a.time, b.time), strings.Compare(a.name, b.name),
			strings.Compare(a.apiVersion, b.apiVersion), strings.Compare(a.subresource, b.subresource))
	})
	entries := make([]any, len(owners))
	for i := range owners {
		entries[i] = owners[i].value()
	}
	jsonx.Set(object, entries, "metadata", "managedFields")
}

func (m *manager) value() any {
	if m.entry != nil {
		return m.entry
	}
	entry := map[string]any{"apiVersion": m.apiVersion, "fieldsType": "FieldsV1", "fieldsV1": m.fields, "operation": m.operation()}
	for _, optional := range [...][2]string{{"manager", m.name}, {"subresource", m.subresource}, {"time", m.time}} {
		if optional[1] != "" {
			entry[optional[0]] = optional[1]
		}
	}
	return entry
}
