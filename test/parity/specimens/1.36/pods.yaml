apiVersion: v1
kind: Pod
metadata: {name: restarts-all}
spec:
  restartPolicy: Never
  initContainers:
  - name: watcher
    image: app
    restartPolicy: Always
    restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [88]}}]
  containers: [{name: app, image: app}]
status:
  initContainerStatuses: [{name: watcher, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 88}}}]
  containerStatuses: [{name: app, image: app, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 0}}}]
