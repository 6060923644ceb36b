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
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec: {clusterIP: 10.96.0.10, ports: [{port: 53}]}
---
apiVersion: v1
kind: Service
metadata: {name: dual}
spec: {ipFamilyPolicy: RequireDualStack, ports: [{port: 53}]}
