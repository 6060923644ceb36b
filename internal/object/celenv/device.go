package celenv

import (
	"sync"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// DeviceScope returns the scope of a device selector. It declares the variable device and the macro cel.bind.
func DeviceScope(r release.Release) *Scope {
	if r.Since(36) {
		return sharedDeviceScope()
	}
	return plainDeviceScope()
}

var (
	plainDeviceScope  = sync.OnceValue(func() *Scope { return deviceScope(Fields{}) })
	sharedDeviceScope = sync.OnceValue(func() *Scope { return deviceScope(Fields{"allowMultipleAllocations": types.BoolType}) })
)

// deviceScope completes the fields of a device.
func deviceScope(fields Fields) *Scope {
	const name = "kubernetes.DRADevice"
	byDomain := func(value *types.Type) *types.Type {
		return types.NewMapType(types.StringType, types.NewMapType(types.StringType, value))
	}
	fields["driver"], fields["attributes"] = types.StringType, byDomain(types.AnyType)
	fields["capacity"] = byDomain(types.NewObjectType(cellib.QuantityType))
	s := NewScope(Fields{"device": types.NewObjectType(name)}, map[string]Fields{name: fields})
	s.bounds, s.binds = deviceBounds(), true
	return s
}

// deviceBounds gives the sizes that a ResourceSlice allows a device's parts.
func deviceBounds() *Type {
	const domainBytes, nameBytes, valueBytes, entries = 63, 32, 64, 32
	text := func(size uint64) *Type { return &Type{kind: stringKind, maxSize: size} }
	byDomain := func(value *Type, selectable bool) *Type {
		byName := &Type{kind: mapKind, maxSize: entries, keys: text(nameBytes), elem: value, selectable: selectable}
		return &Type{kind: mapKind, maxSize: entries, keys: text(domainBytes), elem: byName}
	}
	return &Type{
		kind:       objectKind,
		properties: map[string]*Type{"driver": text(domainBytes), "attributes": byDomain(text(valueBytes), true), "capacity": byDomain(text(0), false)},
		names:      map[string]string{"driver": "driver", "attributes": "attributes", "capacity": "capacity"},
	}
}
