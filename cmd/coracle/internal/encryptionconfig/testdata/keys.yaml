apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources:
      - secrets
      - widgets.example.com
    providers:
      - aesgcm:
          keys:
            - name: new
              secret: bmV3bmV3bmV3bmV3bmV3bmV3bmV3bmV3bmV3bmV3bmU=
      - aescbc:
          keys:
            - name: old
              secret: b2xkb2xkb2xkb2xkb2xkbw==
      - identity: {}
  - resources: [events]
    providers:
      - identity: {}
  - resources: ["*.apps"]
    providers:
      - secretbox:
          keys:
            - name: apps
              secret: YXBwc2FwcHNhcHBzYXBwc2FwcHNhcHBzYXBwc2FwcHM=
  - resources: ["*."]
    providers:
      - aescbc:
          keys:
            - name: core
              secret: Y29yZWNvcmVjb3JlY29yZWNvcmVjb3Jl
      - identity: {}
