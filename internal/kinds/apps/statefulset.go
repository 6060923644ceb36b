package apps

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func statefulSet(specs podspec.Rules) kind.Kind {
	k := named("StatefulSet", "statefulsets", "sts")
	k.ValidateName = objectmeta.DNSLabel
	return declare.Kind(k, kind.Version{
		Status: true, Scale: declare.Replicas(), Columns: withTemplate([]kind.Column{readyColumn()}),
	}, declare.Rules{
		Default: defaultStatefulSet,
		Gates:   gates(declare.OnSince(37, "spec.updateStrategy.rollingUpdate.maxUnavailable")),
		Changes: []declare.Change{{Releases: release.Since(37), Default: func(o kind.Object) {
			if strategy := jsonx.Map(o, "spec", "updateStrategy"); strategy["type"] == "RollingUpdate" {
				declare.Fill(jsonx.Map(strategy, "rollingUpdate"), "maxUnavailable", 1)
			}
		}}},
		Validate: func(o, old rule.Value) {
			validateStatefulSet(specs.Since(old.At("spec", "template")), o.At("spec"), old.Set())
			podspec.WarnOwner(o, old, "spec", "template")
			for claim := range o.At("spec", "volumeClaimTemplates").Items() {
				if old.Set() {
					claim = claim.At("Spec").With(claim.V) // the reference's path
				}
				claimspec.Warn(claim.With(claim.At("spec").V))
			}
			if limit := o.At("spec", "revisionHistoryLimit"); limit.Int() < 0 {
				limit.Warn("a negative value retains all historical revisions; a value >= 0 is recommended")
			}
		},
		ValidateUpdate: validateStatefulSetUpdate,
		ValidateStatus: func(o, old rule.Value) {
			counts(o.At("status"), old.At("status"), "status.readyReplicas", "readyReplicas", "currentReplicas", "updatedReplicas", "availableReplicas")
		},
		Counts: declare.Spec(),
	})
}

func defaultStatefulSet(o kind.Object) {
	spec := defaultTemplate(o)
	declare.Fill(spec, "replicas", 1)
	declare.Fill(spec, "revisionHistoryLimit", 10)
	declare.Fill(spec, "podManagementPolicy", "OrderedReady")
	retention := jsonx.Ensure(spec, "persistentVolumeClaimRetentionPolicy")
	declare.Fill(retention, "whenDeleted", "Retain")
	declare.Fill(retention, "whenScaled", "Retain")
	strategy := jsonx.Ensure(spec, "updateStrategy")
	if strategy["type"] == nil {
		strategy["type"] = "RollingUpdate"
		jsonx.Ensure(strategy, "rollingUpdate")
	}
	if strategy["type"] == "RollingUpdate" {
		declare.Fill(jsonx.Map(strategy, "rollingUpdate"), "partition", 0)
	}
	for _, claim := range jsonx.Maps(spec, "volumeClaimTemplates") {
		claim["apiVersion"], claim["kind"] = "v1", "PersistentVolumeClaim"
		claimspec.DefaultClaim(claim)
	}
}

func validateStatefulSet(specs podspec.Rules, spec rule.Value, update bool) {
	spec.NonNegative("replicas", "minReadySeconds")
	spec.At("ordinals", "start").NonNegative()
	spec.At("persistentVolumeClaimRetentionPolicy", "whenDeleted").OneOf("Retain", "Delete")
	spec.At("persistentVolumeClaimRetentionPolicy", "whenScaled").OneOf("Retain", "Delete")
	if policy := spec.At("podManagementPolicy"); !policy.Is("OrderedReady", "Parallel") {
		policy.Invalid("must be 'OrderedReady' or 'Parallel'")
	}
	strategy := spec.At("updateStrategy")
	switch rolling := strategy.At("rollingUpdate"); {
	case strategy.At("type").Is("RollingUpdate"):
		rolling.NonNegative("partition")
		if unavailable := rolling.At("maxUnavailable"); unavailable.Set() {
			unavailable.Share()
			if unavailable.Amount() == 0 {
				unavailable.Invalid("cannot be 0")
			}
		}
	case !strategy.At("type").Is("OnDelete"):
		showStrategy(strategy, "Partition=0 MaxUnavailable").Invalid("must be 'RollingUpdate' or 'OnDelete'")
	case rolling.Set():
		rolling.As("Partition=0 MaxUnavailable").Invalid("only allowed for updateStrategy 'RollingUpdate'")
	}
	if !update {
		spec.At("serviceName").NonEmpty(rule.Label)
		for claim := range spec.At("volumeClaimTemplates").Items() {
			claimspec.Validate(claim.At("spec"), rule.Value{})
		}
	}
	if selects(spec, "statefulset") {
		specs.Template(withClaims(spec))
		podspec.Metadata(spec.At("template")) // the reference reports these twice
	} else {
		spec.At("selector").AsSelector().Invalid("")
	}
	podspec.RunsForEver(spec.At("template"), "StatefulSet")
}

func validateStatefulSetUpdate(o, old rule.Value) {
	spec, before := o.At("spec"), old.At("spec")
	if o.Since(35) {
		sameSelector(o, old)
		spec.At("serviceName").Text().Immutable(before.At("serviceName").Text())
		spec.Immutable(before, "podManagementPolicy")
		if claims := spec.At("volumeClaimTemplates"); !claims.Equal(before.At("volumeClaimTemplates")) {
			podspec.Shown(claims, "PersistentVolumeClaim").Invalid("field is immutable")
		}
	} else if !spec.EqualBut(before, "replicas", "ordinals", "template", "updateStrategy", "revisionHistoryLimit", "persistentVolumeClaimRetentionPolicy", "minReadySeconds") {
		spec.Forbidden("updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', " +
			"'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden")
	}
}

// withClaims returns a StatefulSet's template with the volumes that its pods
// will have: one for each claim, and then those of its own that no claim replaces.
func withClaims(spec rule.Value) rule.Value {
	template, names := spec.At("template"), rule.Seen{}
	var volumes []any
	for _, name := range spec.At("volumeClaimTemplates").Strings("metadata", "name") {
		if !names.Again(name) {
			volumes = append(volumes, kind.Object{"name": name, "persistentVolumeClaim": kind.Object{"claimName": name}})
		}
	}
	for volume := range template.At("spec", "volumes").Items() {
		if !names[volume.At("name").Str()] {
			volumes = append(volumes, volume.V)
		}
	}
	pod := template.At("spec").Without("hostname", "subdomain") // the controller sets these
	pod["volumes"] = volumes
	return template.With(kind.Object{"metadata": template.At("metadata").V, "spec": pod})
}

func controllerRevision() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "apps", Name: "ControllerRevision", Plural: "controllerrevisions", Namespaced: true, UnconditionalUpdate: true, NoGeneration: true,
	}, kind.Version{
		Columns: []kind.Column{table.Of("Controller", controllerOf), table.As("string", table.Count("Revision", "revision")), table.Age()},
	}, declare.Rules{
		Validate: func(o, old rule.Value) {
			o.NonNegative("revision")
			switch data := o.At("data"); {
			case old.Set():
				if !jsonx.Equal(data.V, old.At("data").V) { // it is any JSON, in which an empty list is not null
					data.Invalid("field is immutable")
				}
			case data.Exists("data is mandatory") && data.Map() == nil:
				data.Required("data must be a valid JSON object")
			}
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func controllerOf(o rule.Value) string {
	for owner := range o.At("metadata", "ownerReferences").Items() {
		if owner.At("controller").True() {
			name := strings.ToLower(owner.At("kind").Str())
			if group, _, ok := strings.Cut(owner.At("apiVersion").Str(), "/"); ok {
				name += "." + group
			}
			return name + "/" + owner.At("name").Str()
		}
	}
	return table.None
}
