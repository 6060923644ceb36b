package patch

import "github.com/coracle-k8s/coracle/internal/base/jsonx"

// MatchItems returns, by their indexes, which items of a changed list are which of the old one. Items are the same if they
// have the same keys. In a list without keys, an item is the first of these that is left: an equal one; the one with which it
// shares the most members that no other old item has; and, if the list is as long as before, the one that was in its place.
func MatchItems(keys []string, list, old []any) map[int]int {
	candidates, matches, taken := map[string][]int{}, map[int]int{}, map[int]bool{}
	for at, item := range old {
		id := identity(keys, item)
		candidates[id] = append(candidates[id], at)
	}
	for i, item := range list {
		if id := identity(keys, item); len(candidates[id]) > 0 {
			matches[i], candidates[id] = candidates[id][0], candidates[id][1:]
			taken[matches[i]] = true
		}
	}
	if len(keys) > 0 || len(matches) == min(len(list), len(old)) {
		return matches
	}
	holders := map[string][]int{}
	for at, item := range old {
		for _, member := range memberTexts(item) {
			holders[member] = append(holders[member], at)
		}
	}
	alike := func(i int) (best int, found bool) {
		shared := map[int]int{}
		for _, member := range memberTexts(list[i]) {
			if at := holders[member]; len(at) == 1 && !taken[at[0]] {
				shared[at[0]]++
			}
		}
		for at, n := range shared {
			if !found || n > shared[best] || n == shared[best] && at < best {
				best, found = at, true
			}
		}
		return best, found
	}
	inPlace := func(i int) (int, bool) { return i, len(list) == len(old) && !taken[i] }
	for _, find := range []func(int) (int, bool){alike, inPlace} {
		for i := range list {
			if _, matched := matches[i]; matched {
				continue
			}
			if at, found := find(i); found {
				matches[i], taken[at] = at, true
			}
		}
	}
	return matches
}

// identity returns the text of an item's keys, or of all of it if there are none.
func identity(keys []string, item any) string {
	members, ok := item.(map[string]any)
	if !ok || len(keys) == 0 {
		return string(jsonx.Append(nil, item))
	}
	var text []byte
	for _, key := range keys {
		text = append(jsonx.Append(text, members[key]), ',')
	}
	return string(text)
}

func memberTexts(item any) (texts []string) {
	members, _ := item.(map[string]any)
	for name, value := range members {
		texts = append(texts, string(jsonx.Append(jsonx.AppendString(nil, name), value)))
	}
	return texts
}
