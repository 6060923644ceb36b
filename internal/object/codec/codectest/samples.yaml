# A valid object of each built-in kind, by group and resource, or by apiVersion and resource
# where versions differ. The test adds apiVersion, kind and, where it is missing, a name.
/bindings: skip # needs a pod, and answers with a Status
/componentstatuses: skip
/configmaps: {data: {a: b}, binaryData: {c: AAEC}}
/endpoints: {subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 80}]}]}
/events: {involvedObject: {namespace: default}, count: 2, lastTimestamp: "2021-03-04T05:06:07Z"}
/limitranges: {spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Ti}}]}}
/namespaces: {spec: {finalizers: [example.com/hold, kubernetes]}}
/nodes: {spec: {unschedulable: true, taints: [{key: a, effect: NoSchedule}]}}
/persistentvolumeclaims: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
/persistentvolumes: {spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}}
/pods:
  spec: &pod
    securityContext: {supplementalGroups: [1, 2]}
    volumes: [{name: v, configMap: {name: c, optional: false}}]
    containers:
    - {name: a, image: "a:1", resources: {limits: {cpu: 500m}}, livenessProbe: {httpGet: {port: http}}}
/podtemplates: {template: &template {metadata: {labels: {app: a}}, spec: *pod}}
/replicationcontrollers: {spec: {replicas: 0, template: *template}}
/resourcequotas: {spec: {hard: {requests.example.com/dongle: "1"}}}
/secrets: {data: {a: AAEC}, immutable: false}
/serviceaccounts: {automountServiceAccountToken: false}
/services: {spec: {ports: [{port: 80, targetPort: 8080}]}}
admissionregistration.k8s.io/mutatingwebhookconfigurations: &webhooks
  webhooks: [{name: a.example.com, clientConfig: {url: "https://127.0.0.1:1"}, sideEffects: None, admissionReviewVersions: [v1]}]
admissionregistration.k8s.io/validatingwebhookconfigurations: *webhooks
admissionregistration.k8s.io/mutatingadmissionpolicies:
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
    reinvocationPolicy: Never
admissionregistration.k8s.io/mutatingadmissionpolicybindings: {spec: {policyName: a}}
admissionregistration.k8s.io/validatingadmissionpolicies:
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
    validations: [{expression: "true"}]
admissionregistration.k8s.io/validatingadmissionpolicybindings: {spec: {policyName: a, validationActions: [Deny]}}
apiextensions.k8s.io/customresourcedefinitions: skip # client-go has no Go type
apiregistration.k8s.io/apiservices: skip # nor for this
apps/controllerrevisions: {revision: 1, data: {a: [1]}}
apps/daemonsets: &workload {spec: {selector: {matchLabels: {app: a}}, template: *template}}
apps/deployments: *workload
apps/replicasets: *workload
apps/statefulsets: *workload
authentication.k8s.io/selfsubjectreviews: {}
authentication.k8s.io/tokenreviews: {spec: {token: a}}
authorization.k8s.io/localsubjectaccessreviews: {spec: {user: a, extra: {b: [c]}, resourceAttributes: {namespace: default, verb: get}}}
authorization.k8s.io/selfsubjectaccessreviews: {spec: {resourceAttributes: {verb: get}}}
authorization.k8s.io/selfsubjectrulesreviews: {spec: {namespace: default}}
authorization.k8s.io/subjectaccessreviews: {spec: {user: a, nonResourceAttributes: {path: /, verb: get}}}
autoscaling/v1/horizontalpodautoscalers:
  spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, targetCPUUtilizationPercentage: 50}
autoscaling/v2/horizontalpodautoscalers:
  spec: {scaleTargetRef: *target, maxReplicas: 2, metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}}]}
batch/cronjobs: {spec: {schedule: "0 * * * *", jobTemplate: &job {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
batch/jobs: *job
certificates.k8s.io/certificatesigningrequests: {spec: {request: REQUEST, signerName: example.com/a, usages: [client auth]}}
coordination.k8s.io/leases: {spec: {holderIdentity: "", renewTime: "2021-03-04T05:06:07.000008Z"}}
discovery.k8s.io/endpointslices: {addressType: IPv4, endpoints: [{addresses: [10.1.0.1], conditions: {ready: false}}]}
events.k8s.io/events: {eventTime: "2021-03-04T05:06:07.000008Z", type: Normal, action: a, reason: b, reportingController: c, reportingInstance: d}
flowcontrol.apiserver.k8s.io/flowschemas: {spec: {priorityLevelConfiguration: {name: system}, distinguisherMethod: {type: ByUser}}}
flowcontrol.apiserver.k8s.io/prioritylevelconfigurations: {spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
networking.k8s.io/ingressclasses: {spec: {controller: example.com/a}}
networking.k8s.io/ingresses: {spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
networking.k8s.io/ipaddresses: {metadata: {name: 10.9.0.1}, spec: {parentRef: {resource: services, name: a}}}
networking.k8s.io/networkpolicies: {spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}]}}
networking.k8s.io/servicecidrs: {spec: {cidrs: [10.9.0.0/24]}}
node.k8s.io/runtimeclasses: {handler: a, overhead: {podFixed: {cpu: 1m}}}
policy/poddisruptionbudgets: {spec: {minAvailable: 50%}}
rbac.authorization.k8s.io/clusterrolebindings: &binding
  {roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}, subjects: [{kind: Group, name: a}]}
rbac.authorization.k8s.io/clusterroles: &role {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
rbac.authorization.k8s.io/rolebindings: *binding
rbac.authorization.k8s.io/roles: *role
resource.k8s.io/deviceclasses: {spec: {config: [{opaque: {driver: example.com, parameters: {a: 1}}}]}}
resource.k8s.io/resourceclaims: &claim {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
resource.k8s.io/resourceclaimtemplates: {spec: *claim}
resource.k8s.io/resourceslices:
  spec: {driver: example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: a, attributes: {b: {int: 0}}}]}
scheduling.k8s.io/priorityclasses: {value: -1}
storage.k8s.io/csidrivers: {spec: {attachRequired: false}}
storage.k8s.io/csinodes: {spec: {drivers: [{name: a, nodeID: b}]}}
storage.k8s.io/csistoragecapacities: {storageClassName: a, capacity: 1Gi}
storage.k8s.io/storageclasses: {provisioner: example.com/a, parameters: {a: b}}
storage.k8s.io/volumeattachments: {spec: {attacher: a, nodeName: b, source: {persistentVolumeName: c}}}
storage.k8s.io/volumeattributesclasses: {driverName: a, parameters: {a: b}}
certificates.k8s.io/clustertrustbundles: skip # needs a certificate
certificates.k8s.io/podcertificaterequests: skip # needs a signed request
resource.k8s.io/devicetaintrules: {spec: {deviceSelector: {driver: example.com}, taint: {key: example.com/a, effect: NoSchedule}}}
storagemigration.k8s.io/storageversionmigrations: skip # a controller changes it at once
