package pods

import (
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateHealth checks what the statuses of containers say of the health of their devices.
func validateHealth(status, spec rule.Value) {
	for c := range status.At("ephemeralContainerStatuses").Items() {
		c.At("allocatedResourcesStatus").Absent("must not be specified in container status")
	}
	for list, key := range map[string]string{"containerStatuses": "containers", "initContainerStatuses": "initContainers"} {
		var owned map[string]rule.Seen // made on demand, since few pods have devices
		for c := range status.At(list).Items() {
			if !c.Has("allocatedResourcesStatus") {
				continue
			}
			if owned == nil {
				owned = ownedResources(spec.At(key), status.At("extendedResourceClaimStatus"))
			}
			for resource := range c.At("allocatedResourcesStatus").Items() {
				resourceHealth(resource, owned[c.At("name").Str()])
			}
		}
	}
}

// ownedResources returns, by container, the names under which it may report on resources.
func ownedResources(containers, extended rule.Value) map[string]rule.Seen {
	owned := map[string]rule.Seen{}
	for c := range containers.Items() {
		names := rule.SeenOf(c.At("resources", "requests").Keys())
		for claim := range c.At("resources", "claims").Items() {
			names[strings.TrimSuffix(fmt.Sprintf("claim:%s/%s", claim.At("name"), claim.At("request")), "/")] = true
		}
		owned[c.At("name").Str()] = names
	}
	for mapping := range extended.At("requestMappings").Items() {
		if names := owned[mapping.At("containerName").Str()]; names != nil {
			names[fmt.Sprintf("claim:%.253s/%s", extended.At("resourceClaimName"), mapping.At("requestName"))] = true
		}
	}
	return owned
}

// resourceHealth checks the report on one resource. The names are nil for a container that the spec does not have.
func resourceHealth(resource rule.Value, names rule.Seen) {
	switch name := resource.At("name").Text(); {
	case names == nil || names[name.Str()]:
	case strings.HasPrefix(name.Str(), "claim:"):
		name.Invalid("must match one of the container's resource claims as 'claim:<claimName>/<requestName>' when " +
			"container.resources.claims[*].request is set or 'claim:<claimName>' when it is empty")
	default:
		name.Invalid("must match one of the container's resource requests")
	}
	ids := rule.Seen{}
	for device := range resource.At("resources").Items() {
		device.At("health").Text().OneOf("Healthy", "Unhealthy", "Unknown")
		device.At("message").MaxBytes(1024)
		device.At("resourceID").Unique(ids)
	}
}

// validateExtendedClaim checks the record of the claim that was made for a pod's extended resources.
func validateExtendedClaim(claim, spec rule.Value) {
	if !claim.Set() {
		return
	}
	containers, seen := byName(spec.At("initContainers"), spec.At("containers")), rule.Seen{}
	claim.At("requestMappings").NeedFor("at least one request mapping is required")
	for mapping := range claim.At("requestMappings").Items() {
		container, resource, request := mapping.At("containerName").Text(), mapping.At("resourceName").Text(), mapping.At("requestName").Text()
		if c := containers[container.Str()]; !c.Set() {
			container.Invalid("must match the name of an entry in spec.initContainers.name or spec.containers.name")
		} else if !c.At("resources", "requests").Has(resource.Str()) {
			resource.Invalid("must match the extended resource name of an entry in spec.initContainers.resources.requests or spec.containers.resources.requests")
		}
		claim.At("requestName").With(request.V).Match(rule.Label) // the reference's path
		if seen.Again(fmt.Sprintf("%q%q%q", container, resource, request)) {
			container.Duplicate()
			resource.Duplicate()
			request.Duplicate()
		}
	}
	claim.At("resourceClaimName").Must(rule.Subdomain)
}
