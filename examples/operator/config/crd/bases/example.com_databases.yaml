apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.example.com
spec:
  group: example.com
  names: {kind: Database, listKind: DatabaseList, plural: databases, singular: database}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Version, type: integer, jsonPath: .status.version}
    - {name: Members, type: integer, jsonPath: .status.readyReplicas}
    - {name: State, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          metadata:
            type: object
            properties:
              # The name must suit a Service, and leave room for the suffixes of Jobs and Pods.
              name: {type: string, maxLength: 40, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
          spec:
            type: object
            required: [version]
            properties:
              version: {type: integer, format: int32, minimum: 1}
              replicas: {type: integer, format: int32, minimum: 1, default: 1}
              storage:
                anyOf: [{type: integer}, {type: string}]
                x-kubernetes-int-or-string: true
              settings:
                type: object
                additionalProperties: {type: string}
          status:
            type: object
            properties:
              version: {type: integer, format: int32}
              readyReplicas: {type: integer, format: int32}
              backup: {type: string}
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status, reason, lastTransitionTime]
                  properties:
                    type: {type: string}
                    status: {type: string, enum: ["True", "False", Unknown]}
                    reason: {type: string}
                    message: {type: string}
                    observedGeneration: {type: integer, format: int64}
                    lastTransitionTime: {type: string, format: date-time}
