apiVersion: example.com/v1
kind: Boat
metadata: {name: dory, namespace: harbour}
spec: {hull: wood, seats: 1, seats: 2}
---
apiVersion: v1
kind: Namespace
metadata: {name: default}
---
apiVersion: v1
kind: Pod
metadata: {generateName: crew-, namespace: harbour}
spec:
  serviceAccountName: elsewhere
  priorityClassName: elsewhere
  containers: [{name: main, image: crew}]
