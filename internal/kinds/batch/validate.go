package batch

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const maxIndexed = 100_000

func validateJob(specs podspec.Rules, spec rule.Value) {
	validateSpec(specs, spec)
	selector, template := spec.At("selector"), spec.At("template", "metadata", "labels")
	selector.Exists("")
	selector.LabelSelector()
	if compiled, err := selector.Selector(); err == nil && !compiled.Matches(template.LabelSet()) {
		template.Invalid("`selector` does not match template `labels`")
	}
}

// validateIdentity checks what a Job's name and UID must agree with.
func validateIdentity(o, old rule.Value) {
	spec, name := o.At("spec"), o.At("metadata", "name").Text()
	if last := spec.At("completions").Int() - 1; indexed(spec) && last >= 0 {
		if host := fmt.Sprintf("%s-%d", name, last); len(rule.Label(host)) > 0 {
			name.Invalid("will not able to create pod with invalid DNS label: " + host)
		}
	}
	if spec.At("manualSelector").True() || !spec.Has("selector") || old.Set() && o.Since(35) {
		return
	}
	own, template := labels.Set{}, spec.At("template", "metadata", "labels")
	all, before := ownLabels(o), old.At("spec", "template", "metadata", "labels")
	required := all[:]
	if old.Set() && (!before.Has(all[2][0]) || !before.Has(all[3][0])) {
		required = all[:2] // a Job may be older than the labels with a prefix
	}
	for _, label := range required {
		own[label[0]] = label[1]
		if value := template.Entry(label[0]); value.Exists("must be '"+label[1]+"'") && !value.Is(label[1]) {
			value.With(template.V).Invalid("must be '" + label[1] + "'")
		}
	}
	if compiled, err := spec.At("selector").Selector(); err == nil && !compiled.Matches(own) {
		spec.At("selector").AsSelector().Invalid("`selector` not auto-generated")
	}
}

func indexed(spec rule.Value) bool { return spec.At("completionMode").Is("Indexed") }

// validateSpec checks what a Job's spec shares with a CronJob's template of one.
func validateSpec(specs podspec.Rules, spec rule.Value) {
	spec.NonNegative("parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished", "backoffLimitPerIndex", "maxFailedIndexes")
	if manager := spec.At("managedBy"); manager.Set() {
		manager.DomainPath()
		manager.MaxBytes(63)
	}
	validateIndexes(spec)
	validateFailurePolicy(spec)
	validateSuccessPolicy(spec)
	specs.Template(spec.At("template"))
	switch restart := spec.At("template", "spec", "restartPolicy"); {
	case restart.Is("Always"): // the default, so it may not have been written
		restart.Required(`valid values: "OnFailure", "Never"`)
	case !restart.Is("OnFailure", "Never"):
		restart.Unsupported("OnFailure", "Never")
	case spec.Has("podFailurePolicy") && !restart.Is("Never"):
		restart.Invalid(`only "Never" is supported when podFailurePolicy is specified`)
	}
	replacement := spec.At("podReplacementPolicy")
	if spec.Has("podFailurePolicy") {
		replacement.OneOf("Failed")
	} else {
		replacement.OneOf("Failed", "TerminatingOrFailed")
	}
}

func validateIndexes(spec rule.Value) {
	spec.At("completionMode").OneOf("NonIndexed", "Indexed")
	completions, failed := spec.At("completions"), spec.At("maxFailedIndexes")
	if failed.Set() {
		spec.At("backoffLimitPerIndex").Exists("when maxFailedIndexes is specified")
	}
	if mode := spec.At("completionMode"); !mode.Set() || mode.Is("NonIndexed") {
		for _, key := range spec.Present("backoffLimitPerIndex", "maxFailedIndexes") {
			spec.At(key).Invalid("requires indexed completion mode")
		}
	}
	if !indexed(spec) {
		return
	}
	atMost := func(v rule.Value, limit int64, when string) {
		if v.Int() > limit {
			v.Invalidf("must be less than or equal to %d when %s", limit, when)
		}
	}
	completions.Exists("when completion mode is Indexed")
	atMost(spec.At("parallelism"), maxIndexed, "completion mode is Indexed")
	if failed.Int() > maxIndexed {
		failed.Invalidf("must be less than or equal to %d", maxIndexed)
	}
	if completions.Set() && failed.Int() > completions.Int() && failed.Set() {
		failed.Invalid("must be less than or equal to completions")
	}
	if completions.Int() > maxIndexed && spec.Has("backoffLimitPerIndex") {
		const when = "completions are above 100000 and used with backoff limit per index"
		failed.Exists(fmt.Sprintf("must be specified when completions is above %d", maxIndexed))
		atMost(spec.At("parallelism"), 10_000, when)
		atMost(failed, 10_000, when)
	}
}

func validateFailurePolicy(spec rule.Value) {
	rules := spec.At("podFailurePolicy", "rules")
	if !rules.Given() {
		return
	}
	rules.MaxItems(20)
	pod := spec.At("template", "spec")
	containers := rule.SeenOf(append(pod.At("containers").Strings("name"), pod.At("initContainers").Strings("name")...))
	for r := range rules.Items() {
		if action := r.At("action"); action.NeedFor(`valid values: ["Count" "FailIndex" "FailJob" "Ignore"]`) {
			action.OneOf("Count", "FailIndex", "FailJob", "Ignore")
			if action.Is("FailIndex") && !spec.Has("backoffLimitPerIndex") {
				action.Invalid("requires the backoffLimitPerIndex to be set")
			}
		}
		patterns := r.At("onPodConditions")
		patterns.MaxItems(20)
		for pattern := range patterns.Items() {
			pattern.At("type").Match(rule.Qualified)
			pattern.At("status").OneOf("False", "True", "Unknown")
		}
		if r.Has("onExitCodes") {
			validateExitCodes(r.At("onExitCodes"), containers)
		}
		switch len(r.Present("onExitCodes", "onPodConditions")) {
		case 0:
			r.Hidden().Invalid("specifying one of OnExitCodes and OnPodConditions is required")
		case 2:
			r.Hidden().Invalid("specifying both OnExitCodes and OnPodConditions is not supported")
		}
	}
}

func validateExitCodes(codes rule.Value, containers rule.Seen) {
	operator, values := codes.At("operator"), codes.At("values")
	if operator.NeedFor(`valid values: ["In" "NotIn"]`) {
		operator.OneOf("In", "NotIn")
	}
	if name := codes.At("containerName"); name.Set() && !containers[name.Str()] {
		name.Invalid("must be one of the container or initContainer names in the pod template")
	}
	values.MaxItems(255)
	if !values.Given() {
		values.Invalid("at least one value is required")
	}
	seen, ordered, last := rule.Seen{}, true, rule.Value{}
	for code := range values.Items() {
		if operator.Is("In") && code.Int() == 0 {
			code.Invalid("must not be 0 for the In operator")
		}
		if seen.Again(code.String()) {
			code.Duplicate()
		}
		ordered, last = ordered && (!last.Set() || last.Int() <= code.Int()), code
	}
	if !ordered {
		values.Invalid("must be ordered")
	}
}

func validateSuccessPolicy(spec rule.Value) {
	policy := spec.At("successPolicy")
	if !policy.Set() {
		return
	}
	if !indexed(spec) {
		showPolicy(spec, "successPolicy").Invalid("requires indexed completion mode")
		return
	}
	rules, completions := policy.At("rules"), spec.At("completions").Int()
	rules.NeedFor("at least one rules must be specified when the successPolicy is specified")
	rules.MaxItems(20)
	for r := range rules.Items() {
		r.NeedFor("at least one of succeededCount or succeededIndexes must be specified")
		indexes, count := r.At("succeededIndexes"), r.At("succeededCount")
		indexes.MaxBytes(64 << 10)
		total, err := countIndexes(indexes.Str(), completions)
		if err != nil {
			indexes.Invalidf("error parsing succeededIndexes: %v", err)
		}
		count.NonNegative()
		if count.Int() > completions {
			count.Invalidf("must be less than or equal to %d (the number of specified completions)", completions)
		}
		if indexes.Set() && count.Int() > total {
			count.Invalidf("must be less than or equal to %d (the number of indexes in the specified succeededIndexes field)", total)
		}
	}
}

func validateJobUpdate(o, old rule.Value) {
	spec, before := o.At("spec"), old.At("spec")
	if selector := spec.At("selector"); !selector.Equal(before.At("selector")) {
		podspec.Shown(selector, "LabelSelector").Invalid("field is immutable")
	}
	spec.Immutable(before, "completionMode", "backoffLimitPerIndex", "managedBy")
	for _, key := range []string{"podFailurePolicy", "successPolicy"} {
		if policy := spec.At(key); !policy.Equal(before.At(key)) {
			showPolicy(spec, key).Invalid("field is immutable")
		}
	}
	completions := spec.At("completions")
	if !indexed(spec) {
		completions.Immutable(before.At("completions"))
	} else if completions.Set() && !completions.Equal(before.At("completions")) && !completions.Equal(spec.At("parallelism")) {
		completions.Invalid("can only be modified in tandem with spec.parallelism")
	}
	validateTemplateUpdate(spec.At("template"), old)
}

// validateTemplateUpdate lets a suspended Job change where its pods go. Until 1.35 it must never have started.
// Since 1.36 it need only have stopped, and may change its template's metadata and its containers' resources too.
func validateTemplateUpdate(template, old rule.Value) {
	before, status := old.At("spec", "template"), old.At("status")
	mutable := old.At("spec", "suspend").True() && !status.Has("startTime")
	if template.Since(36) {
		mutable = old.At("spec", "suspend").True() && !status.At("active").Given() && (mutable || holds(status, "Suspended"))
	}
	if mutable {
		before = rule.Of(replaced(before.Map(), template))
	}
	switch spec := template.At("spec"); {
	case mutable && template.Since(36):
		for _, list := range []string{"containers", "initContainers"} {
			for i, c := range jsonx.Maps(before.Map(), "spec", list) {
				declare.Keep(c, spec.At(list).Item(i).Map(), "resources")
			}
		}
		if !spec.Equal(before.At("spec")) {
			spec.With(podspec.Show(spec.Release(), spec)).Invalid("field is immutable")
		}
	case !template.Equal(before):
		podspec.ShownTemplate(template).Invalid("field is immutable")
	}
}

// replaced returns a template with another's say on where its pods go.
func replaced(old map[string]any, other rule.Value) map[string]any {
	template := jsonx.CloneObject(old)
	spec := jsonx.Ensure(template, "spec")
	declare.Keep(jsonx.Ensure(template, "metadata"), other.At("metadata").Map(), "labels", "annotations")
	declare.Keep(spec, other.At("spec").Map(), "nodeSelector", "tolerations", "schedulingGates")
	if other.At("spec", "affinity").EqualBut(rule.Of(spec).At("affinity"), "nodeAffinity") {
		declare.Keep(spec, other.At("spec").Map(), "affinity")
	}
	return template
}

// showPolicy returns the policy at a key, as errors show it.
func showPolicy(spec rule.Value, key string) rule.Value {
	return spec.At(key).With(rule.Show(spec.At(key).V, rule.Shape("Rules:"+key), func(name string) rule.Shape {
		switch name {
		case "successPolicy":
			return "SucceededIndexes SucceededCount"
		case "podFailurePolicy":
			return "Action OnExitCodes:codes OnPodConditions:condition"
		case "codes":
			return "ContainerName Operator Values"
		}
		return "Type Status"
	}))
}
