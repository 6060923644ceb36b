apiVersion: example.com/v1
kind: Boat
metadata: {name: ark}
spec:
  seats: 40
  colour: red
  drive: {oars: 2, sails: 1}
---
apiVersion: example.com/v3
kind: Boat
metadata: {name: next}
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: dated}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a, namespace: a.b}
---
kind: [
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: crew}
spec:
  replicas: two
