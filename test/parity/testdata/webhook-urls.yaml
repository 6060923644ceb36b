# The forms of a webhook's URL. Each write is a dry run, so nothing is called.
- name: webhook-url-forms
  steps:
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body:
      metadata: {name: $NS}
      webhooks:
      - {name: h0.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:1/a/b"}}
      - {name: h1.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "HTTPS://127.0.0.1"}}
      - {name: h2.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: ""}}
      - {name: h3.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "127.0.0.1"}}
      - {name: h4.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "127.0.0.1:1"}}
      - {name: h5.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "//127.0.0.1"}}
      - {name: h6.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://"}}
      - {name: h7.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https:opaque"}}
      - {name: h8.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://:1"}}
      - {name: h9.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://@127.0.0.1"}}
      - {name: h10.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://u:p@127.0.0.1"}}
      - {name: h11.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1?"}}
      - {name: h12.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1#"}}
      - {name: h13.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1?a=%20#b%20c"}}
      - {name: h14.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "http://u@/?q#f"}}
      - {name: h15.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1/%zz"}}
      - {name: h16.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: " https://127.0.0.1"}}
      - {name: h17.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://[::1"}}
