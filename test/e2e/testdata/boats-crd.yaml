apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boats.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Boat, plural: boats, shortNames: [bo], categories: [fleet]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.oars, statusReplicasPath: .status.oars}
    selectableFields: [{jsonPath: .spec.hull}]
    additionalPrinterColumns:
    - {name: Hull, type: string, jsonPath: .spec.hull}
    - {name: Oars, type: integer, jsonPath: .spec.oars}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              hull: {type: string, enum: [wood, hide], default: hide, description: What the hull is made of.}
              oars:
                type: integer
                default: 2
                x-kubernetes-validations: [{rule: self % 2 == 0, message: oars come in pairs}]
          status:
            type: object
            properties:
              oars: {type: integer}
