apiVersion: example.com/v1
kind: Database
metadata:
  name: shop
spec:
  version: 16
  replicas: 3
  settings: {MAX_CONNECTIONS: "100"}
