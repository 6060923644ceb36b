package fairness

import (
	"cmp"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	group          = "flowcontrol.apiserver.k8s.io"
	flowSchemas    = "flowschemas." + group
	priorityLevels = "prioritylevelconfigurations." + group
)

func newKind(name, plural string, rules declare.Rules, columns ...kind.Column) kind.Kind {
	rules.StatusKeeps, rules.ValidateStatus = declare.AllMetadata(), validateConditions
	k := kind.Kind{Group: group, Name: name, Plural: plural, UnconditionalUpdate: true, Traits: traits.StatusOwnsNoMetadata()}
	k.Traits.UpdateChecks = traits.AsNew
	return declare.Kind(k, kind.Version{Status: true, Columns: columns}, rules)
}

func schemaKind() kind.Kind {
	return newKind("FlowSchema", "flowschemas", declare.Rules{
		Default:  func(o kind.Object) { declare.FillZero(jsonx.Ensure(o, "spec"), "matchingPrecedence", 1000) },
		Validate: validateSchema,
	},
		table.About("The level that its requests go to.", table.Text("PriorityLevel", "", "spec", "priorityLevelConfiguration", "name")),
		numberColumn("MatchingPrecedence", "Of the schemas that match a request, the lowest takes it.", "spec", "matchingPrecedence"),
		table.About("What tells its flows apart.", table.Text("DistinguisherMethod", table.None, "spec", "distinguisherMethod", "type")),
		table.Age(),
		table.About("Whether its level is missing.", table.Of("MissingPL", func(o rule.Value) string {
			return cmp.Or(danglingOf(o).At("status").Str(), "?")
		})),
	)
}

func levelKind() kind.Kind {
	return newKind("PriorityLevelConfiguration", "prioritylevelconfigurations", declare.Rules{Default: defaultLevel, Validate: validateLevel},
		table.About("Whether its requests need seats.", table.Text("Type", "", "spec", "type")),
		numberColumn("NominalConcurrencyShares", "Its share of the server's seats.", "spec", "limited", "nominalConcurrencyShares"),
		numberColumn("Queues", "How many queues it has.", "spec", "limited", "limitResponse", "queuing", "queues"),
		numberColumn("HandSize", "How many of them one flow may use.", "spec", "limited", "limitResponse", "queuing", "handSize"),
		numberColumn("QueueLengthLimit", "How many requests may wait in each.", "spec", "limited", "limitResponse", "queuing", "queueLengthLimit"),
		table.Age(),
	)
}

// numberColumn is declared as one of strings, as on the reference, although its cells are numbers.
func numberColumn(name, description string, path ...string) kind.Column {
	return table.About(description, table.Of(name, func(o rule.Value) any {
		if v := o.At(path...); v.Set() {
			return v.V
		}
		return table.None
	}))
}

func defaultLevel(o kind.Object) {
	exempt, limited := jsonx.Map(o, "spec", "exempt"), jsonx.Map(o, "spec", "limited")
	declare.Fill(exempt, "nominalConcurrencyShares", 0)
	declare.Fill(exempt, "lendablePercent", 0)
	declare.Fill(limited, "nominalConcurrencyShares", 30)
	declare.Fill(limited, "lendablePercent", 0)
	queuing := jsonx.Map(limited, "limitResponse", "queuing")
	declare.FillZero(queuing, "queues", 64)
	declare.FillZero(queuing, "handSize", 8)
	declare.FillZero(queuing, "queueLengthLimit", 50)
}

func validateConditions(o, _ rule.Value) {
	types := rule.Seen{}
	for condition := range o.At("status", "conditions").Items() {
		condition.At("type").Unique(types)
		condition.At("type").Need()
	}
}
