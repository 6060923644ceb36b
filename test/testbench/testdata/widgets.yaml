apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [min, max]
            properties:
              min: {type: integer, minimum: 0}
              max: {type: integer}
              image:
                type: string
                maxLength: 256
                x-kubernetes-validations:
                - {rule: "!self.endsWith(':latest')", message: the image needs a fixed tag}
                - {rule: self == oldSelf, message: the image cannot be changed}
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min is above max}
          status:
            type: object
            properties:
              ready: {type: boolean}
