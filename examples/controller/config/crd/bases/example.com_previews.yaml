apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: previews.example.com
spec:
  group: example.com
  names: {kind: Preview, listKind: PreviewList, plural: previews, singular: preview}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Host, type: string, jsonPath: .spec.host}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [image, host]
            properties:
              image: {type: string, maxLength: 512}
              replicas: {type: integer, format: int32, minimum: 1, default: 1}
              host:
                type: string
                maxLength: 253
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: the host cannot be changed}
              lifetime:
                type: string
                maxLength: 32
                default: 1h0m0s
                x-kubernetes-validations:
                - {rule: "duration(self) > duration('0s')", message: the lifetime must be positive}
          status:
            type: object
            properties:
              deployment: {type: string}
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
