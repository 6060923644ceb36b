package devices

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// A deviceID names a device in an allocation or in its status.
type deviceID struct{ driver, pool, device, share string }

func idOf(device kind.Object) deviceID {
	return deviceID{jsonx.String(device, "driver"), jsonx.String(device, "pool"), jsonx.String(device, "device"), jsonx.String(device, "shareID")}
}

func results(claim rule.Value) rule.Value {
	return claim.At("status", "allocation", "devices", "results")
}

func allocated(claim kind.Object) map[deviceID]bool {
	ids := map[deviceID]bool{}
	for result := range results(rule.Of(claim)).Items() {
		ids[idOf(result.Map())] = true
	}
	return ids
}

// prepareStatus drops what was reported of the devices that a write gives up.
func prepareStatus(claim, old kind.Object) {
	status := jsonx.Map(claim, "status")
	if devices := jsonx.List(status, "devices"); len(devices) > 0 {
		now, before := allocated(claim), allocated(old)
		status["devices"] = slices.DeleteFunc(devices, func(item any) bool {
			device, _ := item.(kind.Object)
			return before[idOf(device)] && !now[idOf(device)]
		})
	}

}

func validateStatus(claim, old rule.Value) {
	validateUsers(claim, old)

	ids, seen := allocated(claim.Map()), map[deviceID]bool{}
	for device := range claim.At("status", "devices").Items() {
		validateDeviceID(device)
		id := idOf(device.Map())
		if !ids[id] {
			shownID(device, device).Invalid("must be an allocated device in the claim")
		}
		validateDeviceStatus(device)
		if seen[id] && device.Since(35) {
			shownID(device, device).Duplicate()
		} else if seen[id] {
			shownID(device.At("deviceID"), device).Duplicate()
		}
		seen[id] = true
	}
	switch allocation, before := claim.At("status", "allocation"), old.At("status", "allocation"); {
	case !allocation.Set():
	case !before.Set():
		validateAllocation(allocation, requestsOf(claim.At("spec")))
	case !allocation.Equal(before) && claim.Since(36):
		allocation.With(nil).Invalid("field cannot be modified once set")
	case !allocation.Equal(before):
		shown(allocation, "allocation").Invalid("field is immutable")
	}
}

// shownID returns a place, with the name of a device as errors show it. In 1.34 they show no part of it.
func shownID(at, device rule.Value) rule.Value {
	if at.Until(34) {
		return at.With(json.RawMessage(`{"Driver":{},"Pool":{},"Device":{},"ShareID":{}}`))
	}
	return at.With(device.V).As(`Driver="" Pool="" Device="" ShareID=""`)
}

func validateUsers(claim, old rule.Value) {
	users, uids := claim.At("status", "reservedFor"), rule.Seen{}
	for user := range atMost(256, users) {
		user.NeedAll("resource", "name", "uid")
		user.UniqueBy("uid", uids)
	}
	if !claim.At("status").Has("allocation") {
		users.Absent("may not be specified when `allocated` is not set")
		return
	}
	isNew := func(user any) bool {
		return !slices.ContainsFunc(old.At("status", "reservedFor").List(), func(was any) bool { return jsonx.Equal(user, was) })
	}
	if claim.At("metadata").Has("deletionTimestamp") && slices.ContainsFunc(users.List(), isNew) {
		users.Forbidden("new entries may not be added while `deallocationRequested` or `deletionTimestamp` are set")
	}
}

func validateDeviceID(device rule.Value) {
	const uuidLength = 36
	device.At("driver").Driver()
	validatePoolName(device.At("pool"))
	device.At("device").Match(rule.Label)
	switch id := device.At("shareID"); {
	case !id.Set():
	case id.Since(35):
		if len(id.Str()) != uuidLength || !formats.Lookup("uuid")(id.Str()) || id.Str() != strings.ToLower(id.Str()) {
			id.Invalid("must be a lowercase UUID in 8-4-4-4-12 format")
		}
	case len(id.Str()) != uuidLength:
		id.Invalidf("error validating uid: invalid UUID length: %d", len(id.Str()))
	case !formats.Lookup("uuid")(id.Str()):
		id.Invalid("error validating uid: invalid UUID format")
	}
}

func validateAllocation(allocation rule.Value, names requestNames) {
	devices, configs := allocation.At("devices", "results"), allocation.At("devices", "config")
	for device := range atMost(32, devices) {
		names.validate(device.At("request"))
		validateDeviceID(device)
		validateBinding(device)
		for toleration := range device.At("tolerations").Items() {
			if toleration.Since(35) {
				validateToleration(toleration)
			}
		}
	}
	for config := range atMost(64, configs) {
		validateConfig(config)
		config.At("source").NeedOneOf("FromClaim", "FromClass")
		names.validateList(config.At("requests"))
	}
	allocation.At("nodeSelector").NodeSelector()
}

func validateDeviceStatus(device rule.Value) {
	device.At("conditions").MaxItems(8)
	device.At("conditions").Conditions()
	if data := device.At("data"); data.Set() {
		validateDriverData(data)
	}
	network, seen := device.At("networkData"), rule.Seen{}
	network.At("interfaceName").MaxBytes(256)
	network.At("hardwareAddress").MaxBytes(128)
	for ip := range atMost(16, network.At("ips")) {
		if address, ok := rule.ParseCIDR(ip.Str()); !ok {
			ip.Invalid("must be a valid address in CIDR form, (e.g. 10.9.8.7/24 or 2001:db8::1/64)")
		} else if address.String() != ip.Str() {
			ip.Invalidf("must be in canonical form (%q)", address)
		}
		ip.Unique(seen)
	}
}
