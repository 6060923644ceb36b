apiVersion: example.com/v1
kind: Boat
metadata: {name: barge, uid: from-a-cluster, resourceVersion: "7"}
spec: {hull: wood, seats: 40}
---
apiVersion: batch/v1
kind: Job
metadata: {name: paint}
spec:
  parallelism: 1
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: paint}]}}
