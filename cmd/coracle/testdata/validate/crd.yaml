apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boats.example.com}
spec:
  group: example.com
  names: {kind: Boat, plural: boats}
  scope: Namespaced
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: harbour, name: convert}}}
  versions:
  - name: v1
    served: true
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [hull]
            properties:
              hull:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]
              seats: {type: integer, maximum: 4}
              drive:
                type: object
                properties: {oars: {type: integer}, sails: {type: integer}}
                oneOf: [{required: [oars]}, {required: [sails]}]
  - name: v2
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
