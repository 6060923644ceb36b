package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// SwitchOff makes unserved the versions that off reports, if it is not nil. It does not write to the kinds' own lists of versions.
func SwitchOff(kinds []kind.Kind, off func(schema.GroupVersionResource) bool) {
	if off == nil {
		return
	}
	for i := range kinds {
		k := &kinds[i]
		for j, version := range k.Versions {
			if !version.Unserved && off(schema.GroupVersionResource{Group: k.Group, Version: version.Name, Resource: k.Plural}) {
				k.Versions = slices.Clone(k.Versions)
				k.Versions[j].Unserved = true
			}
		}
	}
}

// complete checks a declaration, and fills in the names that it may leave out.
func complete(k *kind.Kind) error {
	switch {
	case k.Err != nil:
		return k.Err
	case k.Name == "":
		return errors.New("it has no Name")
	case len(objectmeta.DNS1035Label(k.Plural, false)) > 0:
		return fmt.Errorf("its Plural %q is not a DNS label in lower case", k.Plural)
	case k.Group != "" && len(objectmeta.Subdomain(k.Group, false)) > 0:
		return errors.New("its Group is not a DNS subdomain in lower case")
	case len(k.Versions) == 0:
		return errors.New("it has no Versions")
	}
	for i := range k.Versions {
		name := k.Versions[i].Name
		if len(objectmeta.DNS1035Label(name, false)) > 0 {
			return fmt.Errorf("the name of its version %q is not a DNS label in lower case", name)
		}
		if declared(k, name) != &k.Versions[i] {
			return fmt.Errorf("its version %s is declared twice", name)
		}
		if err := conform.CheckDeclared(&k.Versions[i]); err != nil {
			return fmt.Errorf("its version %s: %w", name, err)
		}
		if k.Traits.FixedSchema { // Coracle's tests have checked its columns, which a start need not compile
			continue
		}
		if err := table.Check(&k.Versions[i]); err != nil {
			return fmt.Errorf("its version %s: %w", name, err)
		}
	}
	if k.StorageVersion == "" {
		k.StorageVersion = k.Versions[0].Name
	}
	if declared(k, k.StorageVersion) == nil {
		return fmt.Errorf("its StorageVersion %s is not among its Versions", k.StorageVersion)
	}
	if k.Singular == "" {
		k.Singular = strings.ToLower(k.Name)
	}
	if k.ListName == "" {
		k.ListName = k.Name + "List"
	}
	return nil
}

func declared(k *kind.Kind, version string) *kind.Version {
	for i := range k.Versions {
		if k.Versions[i].Name == version {
			return &k.Versions[i]
		}
	}
	return nil
}

func served(k *kind.Kind, version string) *kind.Version {
	if v := declared(k, version); v != nil && !v.Unserved {
		return v
	}
	return nil
}
