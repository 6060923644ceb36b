package apply

// A Scale has no managers of its own. Those that own the parent's replicas are lent
// to it for a write, and the outcome is carried back to the parent.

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

func onScale(id managerID) managerID {
	if id.updatedAt != "" {
		id.updatedAt = scaleVersion
	}
	return id
}

func (a *attempt) scaleManagers() (managers, error) {
	parents, err := readManagers(entriesOf(a.Parent))
	var lent managers
	for _, m := range parents {
		if path, _ := a.tracker.replicasAt(m.apiVersion); path != nil && contains(m.fields, path) {
			lent = append(lent, manager{managerID: onScale(m.managerID), apiVersion: scaleVersion, time: m.time, fields: pathSet(scaleReplicas)})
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
	for i := range parents {
		m := &parents[i]
		switch path, known := a.tracker.replicasAt(m.apiVersion); {
		case !known:
			m.set(nil)
		case path == nil || !contains(m.fields, path):
		case owns[onScale(m.managerID)]:
			kept[onScale(m.managerID)] = true
		default:
			m.lose(path)
		}
	}
	apiVersion := a.tracker.apiVersionOf(a.Version)
	for _, m := range scale {
		if id := m.managerID; owns[id] && !kept[id] {
			if id.updatedAt != "" {
				id.updatedAt = apiVersion
			}
			path, _ := a.tracker.replicasAt(apiVersion)
			owner := parents.ensure(id, apiVersion) // without a time, as on the reference
			owner.set(path)
			owner.apiVersion = apiVersion
		}
	}
	return parents.compact()
}
