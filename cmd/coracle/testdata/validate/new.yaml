apiVersion: example.com/v1
kind: Boat
metadata: {name: barge}
spec:
  hull: steel
  seats: 40
---
apiVersion: batch/v1
kind: Job
metadata: {name: paint}
spec:
  parallelism: 2
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: paint}]}}
