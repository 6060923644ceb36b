# Families of fields that the other specimens leave out.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: tolerant, namespace: operators}
spec:
  devices:
    requests:
    - name: all
      exactly:
        deviceClassName: gpu.example.com
        adminAccess: true
        tolerations: [{key: example.com/hot, operator: Equal, value: very, effect: NoExecute, tolerationSeconds: 5}, {operator: Exists}]
        capacity: {requests: {memory: 1Gi}}
    constraints: [{matchAttribute: gpu.example.com/card, distinctAttribute: gpu.example.com/card}]
status:
  allocation:
    devices:
      results: [{request: all, driver: gpu.example.com, pool: node-1, device: gpu-0, adminAccess: true, tolerations: [{key: example.com/hot}]}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: annotated
  annotations:
    autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"hits","targetAverageValue":"2"}}]'
    autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":{"Policies":[{"Type":"Pods","Value":1,"PeriodSeconds":5}]}}'
    autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"True"}]'
spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: web}, maxReplicas: 5}
---
apiVersion: v1
kind: Node
metadata:
  name: node-9
  annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods":[{"podSignature":{"podController":{"controller":true}}}]}'}
spec: {externalID: old}
status: {capacity: {example.com/gpu: "1", hugepages-2Mi: 4Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: ranged, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 198.51.100.0/24"}}
spec: {type: LoadBalancer, clusterIP: 10.0.0.21, ports: [{name: a, port: 80, nodePort: 30030}, {name: b, port: 80, protocol: UDP, nodePort: 30030}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web-3}
addressType: IPv6
ports: [{}]
endpoints: [{addresses: ["2001:db8::9"], deprecatedTopology: {a: b}}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: special, namespace: limited}
spec:
  limits:
  - {type: Container, max: {hugepages-2Mi: 4Mi, example.com/gpu: "2"}}
  - {type: example.com/Thing, min: {example.com/size: "1"}, default: {example.com/size: "2"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: classes, namespace: limited}
spec:
  hard: {requests.storage: 1Gi, persistentvolumeclaims: "1", fast.storageclass.storage.k8s.io/requests.storage: 1Gi}
  scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: Exists}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: selected-gizmos}
spec:
  policyName: selected-gizmos
  validationActions: [Deny]
  paramRef: {selector: {matchExpressions: [{key: a, operator: In, values: [b]}]}, parameterNotFoundAction: Deny}
