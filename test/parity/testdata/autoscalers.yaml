# HorizontalPodAutoscaler: its policies, and the annotations in which v1 carries what it has no fields for.

- name: autoscaler-policies
  steps:
  - post: &v2 /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: h}, spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: d}, maxReplicas: 2, behavior: {scaleUp: {policies: []}, scaleDown: {policies: []}}}}
  - {post: *v2, body: {metadata: {name: h}, spec: {scaleTargetRef: *target, maxReplicas: 2, behavior: {scaleUp: {policies: null}}}}}
  - {post: *v2, body: {metadata: {name: h}, spec: {scaleTargetRef: *target, maxReplicas: 2, behavior: {scaleUp: {policies: [{}], selectPolicy: ""}}}}}
  - {post: *v2, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/behavior: "{}", autoscaling.alpha.kubernetes.io/metrics: "[]", autoscaling.alpha.kubernetes.io/scale-up-tolerance: "1", a: b}}, spec: {scaleTargetRef: *target, maxReplicas: 2}}}
  - {post: *v2, body: {metadata: {name: h}, spec: {scaleTargetRef: {kind: Deployment, name: d}, maxReplicas: 2, metrics: [{type: Object, object: {describedObject: {apiVersion: a/b/c}, metric: {name: m, selector: {matchLabels: {a: "!"}}}, target: {type: Value, value: "1"}}}]}}}

- name: autoscaler-annotations
  steps:
  - post: &v1 /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"scaleDown":{"stabilizationWindowSeconds":60}}'}}, spec: &spec {maxReplicas: 3, scaleTargetRef: *target}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"SCALEDOWN":{"policies":[{"type":"Pods","value":1,"periodseconds":5}]}}'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"scaleUp":1}'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{}]'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"m"}},{"type":"Object","object":{"metricName":"m"}},{"type":"External","external":{}},{"type":"Resource","resource":{}}]'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Object","object":{"target":{"kind":"A","name":"a"},"metricName":"m","averageValue":"2"}}]'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"Type":"Pods","PODS":{"metricname":"m","targetAverageValue":2}}]'}}, spec: *spec}}
  - {post: *v1, body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[1]'}}, spec: *spec}}
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: h, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"scaleDown":{"policies":[{"type":"Pods","value":1,"periodSeconds":5}]}}'}}, spec: *spec}
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h/status
    body: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"A","status":"True"}]'}}, status: {currentCPUUtilizationPercentage: 5}}
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h
    body: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"B","status":"True"}]'}}}
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h/status
    body: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/behavior: null}}}
