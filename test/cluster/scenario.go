package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"
)

// A scenario is as README.md describes it.
type scenario struct {
	Name      string   `json:"name"`
	Ignore    []string `json:"ignore,omitempty"`
	Placement string   `json:"placement,omitempty"`
	Births    bool     `json:"births,omitempty"`
	OwnNodes  int      `json:"ownNodes,omitempty"`
	Alone     bool     `json:"alone,omitempty"`
	Steps     []object `json:"steps"`
}

// A step is one of a scenario's, taken apart.
type step struct {
	verb, target string
	kind         kind
	name         string
	body         object

	To                                   any
	First                                int
	Select, Node, Pod, Type, Subresource string
	Record, Settle                       bool
	Refused, Gone                        bool
}

var (
	verbs   = []string{"apply", "patch", "setStatus", "scale", "image", "behave", "delete", "evict", "drain", "wait", "until"}
	options = []string{"to", "first", "select", "node", "pod", "subresource", "record", "settle", "refused", "gone"}
)

func (s *step) recorded() bool { return s.Record && s.Settle }

func parseStep(o object) (*step, error) {
	given := only(o, verbs...)
	if len(given) != 1 {
		return nil, fmt.Errorf("needs just one of the keys %s", strings.Join(verbs, ", "))
	}
	s := &step{verb: sortedKeys(given)[0], body: clone(o), Record: true, Settle: true}
	s.target = text(o, s.verb)
	keys := options
	if s.verb == "patch" || s.verb == "setStatus" { // a Secret that is applied has a type of its own
		keys = append(slices.Clip(keys), "type")
	}
	if err := json.Unmarshal([]byte(encode(only(o, keys...))), s); err != nil {
		return nil, err
	}
	drop(s.body, keys...)
	drop(s.body, s.verb)
	return s, s.check()
}

func (s *step) check() error {
	if s.verb == "wait" {
		if _, err := time.ParseDuration(s.target); err != nil && s.target != "minute" {
			return err
		}
		return nil
	}
	kindName, name, named := strings.Cut(s.target, "/")
	if s.verb == "drain" && !named {
		kindName, name = "node", s.target
	}
	s.kind, s.name = kindNamed(kindName), name
	_, badPattern := path.Match(name, "")
	takesTo := slices.Contains([]string{"scale", "image", "behave"}, s.verb)
	switch {
	case s.kind.name == "" || name == "" || badPattern != nil:
		return fmt.Errorf("the target %q is not a known kind, a slash and a name", s.target)
	case takesTo != (s.To != nil):
		return errors.New(`scale, image and behave need the key "to", and no other verb takes it`)
	case len(s.body) > 0 && (takesTo || s.verb == "evict" || s.verb == "drain"):
		return fmt.Errorf("%s does not take the keys %v", s.verb, sortedKeys(s.body))
	case s.Type != "" && s.Type != "merge":
		return fmt.Errorf(`the type of a patch can be "merge", but not %q`, s.Type)
	}
	return nil
}

// parse returns the steps, as they are in a namespace.
func (sc *scenario) parse(namespace string) (steps []*step, err error) {
	for i, o := range sc.Steps {
		s, err := parseStep(decode(strings.ReplaceAll(encode(o), "$ns", namespace)))
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func (sc *scenario) check() error {
	if sc.Name == "" || strings.ContainsAny(sc.Name, " \t\n/") {
		return errors.New("needs a name without spaces or slashes")
	}
	if !slices.Contains([]string{"", "names", "spread"}, sc.Placement) && !strings.HasPrefix(sc.Placement, "label=") {
		return fmt.Errorf("the placement is names, spread or label=KEY, and not %q", sc.Placement)
	}
	for _, pattern := range sc.Ignore {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	steps, err := sc.parse("$ns")
	if err == nil && !slices.ContainsFunc(steps, (*step).recorded) {
		return errors.New("records no step")
	}
	return err
}

// sharesNodes finds what makes Pods compete for a node with those of other scenarios.
var sharesNodes = regexp.MustCompile(`"(cpu|memory|ephemeral-storage|hostPort)":`)

// alone reports whether the scenario needs the cluster to itself.
func (sc *scenario) alone() bool {
	steps, _ := sc.parse("$ns") // it has been checked
	return sc.Alone || sc.OwnNodes == 0 && (sc.Placement != "" || sharesNodes.MatchString(encode(sc.Steps))) ||
		slices.ContainsFunc(steps, func(s *step) bool {
			provisioned := s.kind.name == "PersistentVolume" && s.verb != "apply" // a pattern finds only the scenario's own
			return s.kind.clusterWide && !provisioned && !strings.Contains(s.name, "$ns") || s.kind.name == "Node" && sc.OwnNodes == 0
		})
}

// digest stands for all that a recording depends on.
func (sc *scenario) digest() string {
	played := *sc
	played.Ignore = nil
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(encode(played))))
}

func loadScenarios(file string) (scenarios []*scenario, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if data, err = yaml.YAMLToJSON(data); err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&scenarios)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	named := map[string]bool{}
	for _, sc := range scenarios {
		if sc == nil {
			return nil, fmt.Errorf("%s: a scenario is empty", file)
		}
		if err := sc.check(); err != nil {
			return nil, fmt.Errorf("%s: scenario %q: %w", file, sc.Name, err)
		}
		if named[sc.Name] {
			return nil, fmt.Errorf("%s: a second scenario is named %s", file, sc.Name)
		}
		named[sc.Name] = true
	}
	return scenarios, nil
}
