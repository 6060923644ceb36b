apiVersion: v1
kind: Pod
metadata: {name: restarts}
spec:
  restartPolicy: Never
  hostnameOverride: db.example.com
  nodeName: node-1
  initContainers:
  - name: setup
    image: app
    restartPolicy: OnFailure
    restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0, 1]}}]
    volumeMounts: [{name: scratch, mountPath: /scratch}]
  - {name: helper, image: app, restartPolicy: Always}
  containers:
  - name: app
    image: app
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
    env: [{name: TOKEN, valueFrom: {fileKeyRef: {volumeName: scratch, path: settings.env, key: TOKEN, optional: true}}}]
    volumeMounts: [{name: model, mountPath: /model, subPath: weights}]
  - {name: again, image: app, restartPolicy: Always}
  ephemeralContainers: [{name: debug, image: tools}]
  volumes:
  - {name: scratch, emptyDir: {}}
  - {name: model, image: {reference: "example.com/model:1", pullPolicy: Never}}
  - {name: latest, image: {reference: example.com/model}}
status:
  phase: Running
  observedGeneration: 1
  initContainerStatuses:
  - {name: setup, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 2}}}
  - {name: helper, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 0}}}
  containerStatuses:
  - {name: app, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 42}}}
  - {name: again, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 0}}}
---
apiVersion: v1
kind: Pod
metadata: {name: devices}
spec:
  resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
  resourceClaims: [{name: gpu, resourceClaimName: shared}]
  initContainers: [{name: setup, image: app, resources: {requests: {cpu: 100m}}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]
  containers:
  - name: app
    image: app
    resources: {claims: [{name: gpu, request: first}], requests: {cpu: 500m}, limits: {example.com/gpu: "1"}}
    volumeMounts: [{name: model, mountPath: /model}]
  volumes: [{name: model, image: {reference: "example.com/model:1"}}]
status:
  nominatedNodeName: node-1
  allocatedResources: {cpu: "1", memory: 1Gi}
  resources: {requests: {cpu: "1"}, limits: {cpu: "2"}}
  extendedResourceClaimStatus:
    resourceClaimName: devices-extended
    requestMappings: [{containerName: app, resourceName: example.com/gpu, requestName: container-0-request-0}]
  nodeAllocatableResourceClaimStatuses: [{resourceClaimName: shared, containers: [app], mapping: [{name: cpu, quantity: "1"}]}]
  volumeHealth: [{name: model, healthConditions: [{status: Degraded, reason: Slow}]}]
  containerStatuses:
  - name: app
    image: app
    imageID: ""
    ready: true
    restartCount: 0
    state: {running: {}}
    resources: {requests: {cpu: 500m}}
    volumeMounts: [{name: model, mountPath: /model, volumeStatus: {image: {imageRef: example.com/model@sha256:00}}}]
    allocatedResourcesStatus:
    - {name: example.com/gpu, resources: [{resourceID: gpu-0, health: Healthy}]}
    - {name: "claim:gpu/first", resources: [{resourceID: gpu-1, health: Unhealthy, message: too hot}]}
---
apiVersion: v1
kind: Pod
metadata: {name: certificates}
spec:
  serviceAccountName: runner
  containers: [{name: app, image: app}]
  volumes:
  - name: trust
    projected:
      sources:
      - clusterTrustBundle: {name: "example.com:signer:roots", path: one.pem, optional: true}
      - clusterTrustBundle: {signerName: example.com/signer, labelSelector: {matchLabels: {live: "true"}}, path: all.pem}
      - podCertificate:
          signerName: example.com/signer
          keyType: ED25519
          maxExpirationSeconds: 7200
          credentialBundlePath: bundle.pem
          userAnnotations: {example.com/purpose: web}
      - podCertificate: {signerName: example.com/signer, keyType: RSA3072, keyPath: key.pem, certificateChainPath: chain.pem}
      - configMap: {name: settings, items: [{key: a, path: a.txt}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: newer}
template:
  spec:
    hostnameOverride: db
    hostUsers: false
    hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]
    dnsConfig: {nameservers: [192.0.2.53]}
    securityContext: {seLinuxChangePolicy: Recursive}
    schedulingGroup: {podGroupName: gang}
    tolerations: [{key: tier, operator: Equal, value: "7", effect: NoSchedule}]
    containers:
    - name: app
      image: app
      restartPolicy: OnFailure
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1, 2]}}]
      env: [{name: A, valueFrom: {fileKeyRef: {volumeName: scratch, path: a.env, key: A}}}]
      lifecycle: {stopSignal: SIGUSR1, preStop: {httpGet: {port: 80, protocol: HTTP2}}}
      livenessProbe: {grpc: {port: 9000, mode: TLS}}
      volumeMounts: [{name: scratch, mountPath: /scratch, bindMountOptions: [noexec]}]
    volumes:
    - {name: scratch, emptyDir: {mode: 448}}
    - {name: model, image: {reference: model}}
    - {name: settings, configMap: {name: settings, defaultUser: 1000, items: [{key: a, path: a, user: 1001}]}}
    - {name: secret, secret: {secretName: secret, defaultUser: 1000}}
    - {name: facts, downwardAPI: {defaultUser: 1000, items: [{path: name, user: 1, fieldRef: {fieldPath: metadata.name}}]}}
    - name: mixed
      projected:
        defaultUser: 1000
        sources:
        - serviceAccountToken: {path: token, user: 1}
        - clusterTrustBundle: {name: roots, path: roots.pem, user: 1}
        - podCertificate: {signerName: example.com/signer, keyType: ECDSAP256, credentialBundlePath: bundle.pem, user: 1}
