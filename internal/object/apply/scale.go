package apply

import "fmt"

// A Scale has no managers of its own. For a write it gets copies of those that own the parent's
// replicas, and the changes to them are copied back to the parent.

const (
	scaleVersion  = "autoscaling/v1"
	scaleReplicas = ".spec.replicas"
)

// replicasAt returns the path of the replicas at one of the parent's versions, if it has any, and whether it is a version.
func (t *Tracker) replicasAt(apiVersion string) (path fields, known bool) {
	v := t.versionAt(apiVersion)
	if v == nil || v.Scale == nil {
		return nil, v != nil
	}
	return pathSet(v.Scale.SpecReplicasPath), true
}

// at returns the ID that the manager has at another version.
func (id managerID) at(apiVersion string) managerID {
	if id.updatedAt != "" {
		id.updatedAt = apiVersion
	}
	return id
}

// refuseOnScale is the reference's answer to an apply that would change the Scale of a custom resource, and else nil.
func (a *attempt) refuseOnScale(what, name string) error {
	if a.Parent == nil || a.tracker.kind.Traits.ValidatesScale {
		return nil
	}
	return fmt.Errorf("failed to convert %s object (/%s; %s, Kind=Scale) to proper version: "+
		"request to convert CR to an invalid group/version: %[3]s", what, name, scaleVersion)
}

func (a *attempt) scaleManagers() (managers, error) {
	parents, err := readManagers(entriesOf(a.Parent))
	var lent managers
	for _, m := range a.adopt(parents) {
		if path, _ := a.tracker.replicasAt(m.apiVersion); path != nil && contains(m.fields, path) {
			lent = append(lent, manager{managerID: m.at(scaleVersion), apiVersion: scaleVersion, time: m.time, fields: pathSet(scaleReplicas)})
		}
	}
	return lent, err
}

func (a *attempt) parentManagers(scale managers) managers {
	owns, kept := map[managerID]bool{}, map[managerID]bool{}
	for _, m := range scale {
		owns[m.managerID] = contains(m.fields, pathSet(scaleReplicas))
	}
	parents, _ := readManagers(entriesOf(a.Parent)) // corrupt ones are dropped
	parents = a.adopt(parents)
	for i := range parents {
		m := &parents[i]
		switch path, known := a.tracker.replicasAt(m.apiVersion); {
		case !known:
			m.set(nil)
		case path == nil || !contains(m.fields, path):
		case owns[m.managerID]:
			kept[m.managerID] = true
		default: // also an updater that still owns the Scale's: the reference gives it a second entry
			m.lose(path)
		}
	}
	apiVersion := a.tracker.apiVersionOf(a.Version)
	path, _ := a.tracker.replicasAt(apiVersion)
	for _, m := range scale {
		if owns[m.managerID] && !kept[m.managerID] {
			if before := parents.find(m.managerID); before != nil {
				before.set(nil)
			}
			// It has no time, as on the reference.
			parents = append(parents, manager{managerID: m.at(apiVersion), apiVersion: apiVersion, fields: path})
		}
	}
	return parents.compact()
}
