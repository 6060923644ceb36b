apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backends.example.com
spec:
  group: example.com
  scope: Cluster
  names: {plural: backends, kind: Backend}
  versions:
  - name: v1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [address]
            properties:
              address: {type: string, pattern: '^[a-z0-9.-]+:[0-9]{1,5}$'}
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [host]
            properties:
              host: {type: string, pattern: '^[a-z0-9.-]+$'}
              port: {type: integer, minimum: 0, maximum: 99999, default: 443}
