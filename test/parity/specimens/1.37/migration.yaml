apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: running}
spec:
  resource: {group: apps, resource: deployments}
status:
  resourceVersion: "17"
  conditions:
  - {type: Running, status: "True", reason: MigrationRunning, message: under way, lastTransitionTime: "2020-01-01T00:00:00Z"}
---
apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: succeeded}
spec:
  resource: {resource: secrets}
status:
  conditions:
  - {type: Running, status: "False", reason: MigrationCompleted, message: done, lastTransitionTime: "2020-01-01T00:00:00Z"}
  - {type: Succeeded, status: "True", reason: Done, message: done, observedGeneration: 1, lastTransitionTime: "2020-01-01T00:00:00Z"}
---
apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: failed}
spec:
  resource: {group: example.com, resource: widgets}
status:
  resourceVersion: "3"
  conditions:
  - {type: Failed, status: "True", reason: NoSuchResource, message: gone, lastTransitionTime: "2020-01-01T00:00:00Z"}
  - {type: Succeeded, status: "False", reason: NoSuchResource, message: gone, lastTransitionTime: "2020-01-01T00:00:00Z"}
