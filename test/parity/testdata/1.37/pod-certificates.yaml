# ClusterTrustBundle and PodCertificateRequest.

- name: trust-bundle-validation
  steps:
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "$NS"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a:b"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "A_b"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/b"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a.com:b:"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/b"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a.com:b:c:d"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/b"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a:c"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "kubernetes.io:legacy-unknown:c"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "kubernetes.io/legacy-unknown"}}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"generateName": "a.com:b:x-"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/b"}}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": ""}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "text"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\nbetween\n-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHWMIGJoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEDAOMAwGA1UdEwEB/wQCMAAw\nBQYDK2VwA0EAsWkhpgUVNqYOVUt8F3L3jx5E6GUQPU0qREaR0bgEvDO4Pbsegua2\nd3eT2q4MHBuC+YjGifaf40um24hBBr/jBw==\n-----END CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\nMIHDMHegAwIBAgIBATAFBgMrZXAwDDEKMAgGA1UEAwwBYzAeFw0yMDAxMDEwMDAw\nMDBaFw0yMDAxMDIwMDAwMDBaMAwxCjAIBgNVBAMMAWMwKjAFBgMrZXADIQCKiOPd\ndAnxlf1S2y08ul1yymcJvx2UEhvzdIgBtA9vXDAFBgMrZXADQQBq4V4f6QN9w/7G\nDCH94qJuxCrWkGi8NkgfdWDDjLCVo7/hggQVG44aX5NLkPcK9PjV0UVYw1xZpsra\ngMxf5xoD\n-----END CERTIFICATE-----\n"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n-----BEGIN CERTIFICATE-----\nA: b\n\nYQ==\n-----END CERTIFICATE-----\n"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "before\n-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\nafter"}}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles"
    body: {"metadata": {"name": "$GROUP:s:a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "$GROUP/s"}}
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles"
    body: {"metadata": {"name": "$NS"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
    only: []
  - get: "/apis/certificates.k8s.io/v1/clustertrustbundles?fieldSelector=spec.signerName%3D$GROUP/s&includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/certificates.k8s.io/v1/clustertrustbundles?fieldSelector=spec.other%3Da"
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"spec": {"signerName": "a.com/b"}}
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"spec": {"signerName": null}}
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS"
    body: {"spec": {"signerName": "a.com/b"}}
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS"
    body: {"metadata": {"labels": {"a b": "c"}, "finalizers": ["x"]}, "spec": {"trustBundle": ""}}
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS"
    body: {"spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\nx"}}
    only: ["metadata"]
  - put: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS"
    body: {"metadata": {"name": "$NS"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
    only: []
  - put: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS-x"
    body: {"metadata": {"name": "$NS-x"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
    only: []
  - delete: "/apis/certificates.k8s.io/v1/clustertrustbundles/$NS"

- name: trust-bundle-attest
  steps:
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["certificates.k8s.io"], "resources": ["clustertrustbundles"], "verbs": ["*"]}, {"apiGroups": ["certificates.k8s.io"], "resources": ["signers"], "verbs": ["attest"], "resourceNames": ["a.com/b", "b.com/*"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles"
    body: {"metadata": {"name": "$GROUP:s:a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "$GROUP/s"}}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n"}}
    headers: {"Impersonate-User": "$NS"}
    after: 1
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a.com:b:x"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/b"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "a.com:c:x"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "a.com/c"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - post: "/apis/certificates.k8s.io/v1/clustertrustbundles?dryRun=All"
    body: {"metadata": {"name": "b.com:c:x"}, "spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\n", "signerName": "b.com/c"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"metadata": {"labels": {"a": "b"}}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"metadata": {"finalizers": ["a.com/b"]}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"metadata": {"finalizers": null}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    body: {"spec": {"trustBundle": "-----BEGIN CERTIFICATE-----\nMIHZMIGMoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAiojj\n3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1yjEzARMA8GA1UdEwEB/wQFMAMB\nAf8wBQYDK2VwA0EAtg56a3xh5qk9NY0KAjNu29GHQgRVImsrxxGUFFHsGeU/QDWc\nbuPdzO2nnj1VtJYTYNFaw3cVMOFWdgFEWb+3BQ==\n-----END CERTIFICATE-----\nx"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
  - delete: "/apis/certificates.k8s.io/v1/clustertrustbundles/$GROUP:s:a"
    headers: {"Impersonate-User": "$NS"}
    only: []

- name: pod-certificate-validation
  managedFields: true
  steps:
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "r"}}
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "A_b"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "a", "podName": "A_", "podUID": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "serviceAccountName": "A_", "serviceAccountUID": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "nodeName": "A_", "nodeUID": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "x", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 3600}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 3599}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 7862401}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 7862400}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "kubernetes.io/a", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 86401}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "a.kubernetes.io/a", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 86401}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "k8s.io/a", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "maxExpirationSeconds": 86401}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "kubernetes.io/legacy-unknown", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "unverifiedUserAnnotations": {"a": "b"}}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "unverifiedUserAnnotations": {"a.com/b c": "b"}}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "unverifiedUserAnnotations": {"A.com/B": "b c"}}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "unverifiedUserAnnotations": {"a_/b": ""}}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "YQ=="}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Qp96T9qnK1UI"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MIGuMGICAQAwDDEKMAgGA1UEAwwBeDAqMAUGAytlcAMhAIE5dw6ofRdfVqNUZsNMfszLjYqRtO43ol32D1uPybOUoCMwIQYJKoZIhvcNAQkOMRQwEjAQBgNVHREECTAHggVhLmNvbTAFBgMrZXADQQATs3OxdAjNUdudP8JTocqjDw1gBFVs5dZzI2mbEA+y1BdCOl1bYz06JaLtNDyJiXFUIHbE8Z6h9P5eEF3MzgcP"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MIGnMFcCAQAwADBOMBAGByqGSM49AgEGBSuBBAAhAzoABPxDt7L/8FnFER/CIAcqdF/pitpBnrrCJIAY9rhw5x6VDQlWxvmoz9Szzs6ZAusESzelXTvZBuP5oAAwCgYIKoZIzj0EAwIDQAAwPQIdAMATYKCV9J5JPclBSVexG6egvgEYGpEG3l4gy8wCHCG2E1UOOKhtcQ19VZp2FKkIE6FxoZZMNQ7/jts="}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MIG6MGICAQAwADBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABJHMwUiNjRkpt6ZDspoLb6z1QhE+57ZB8ZuRlQMGeHngrbkWFgurqtF7CQKah+NWpDQWFfldSXlPo7UxLjDhCUCgADAKBggqhkjOPQQDAgNIADBFAiEA54rCHmHe7M+yGQ/Iz/FbBhJ/CTIHfS2+eWwI3HJEz9UCIEc73Lu/rroz75OJS5sgTtoWF8ci1+jQq2lXwSFgjK7c"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MIICRTCCAS0CAQAwADCCASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALkorrJDLSXtpLMDTeu6UX5fNDcDdcz+z59HPNXZWJ+dKLDza6XHN+HdJ6zikjuJVeKvgN+jO1xL0CHUAFxyxWb382S3V7J35XyWBLHMIyOzgQJOpYGxeC4xyKYt+l0661Ih6zoGTWiEHk5ArS+JcJJKNs8lEgM6muSoKlnxZjPw/dYlrYGyDhakJQmAkooYvY9Migrs2bxPsnlir2UZ+CkrGlh+fzxmj/0A3yH7LeTC8/TsYJpqzaph+V/nOdNwe9Sjf8143xswfGY1Xqlzp9bLjwPS29uup3DfUZTEUy3+4IDS/UmhhEA2eK8o+UdmzXbv2OPZRfx2YDlIfCUCbP8CAwEAAaAAMA0GCSqGSIb3DQEBCwUAA4IBAQAW2K3JBx5NWq243KmLXQiDCvg4+//Dhq6Bna4DWu/C/h0qNTjGGtDuvf1gAGxc5mIn1vN+9zjj9bCw8fdfm/DX+vp8tiUFnJgW7RQbxKYAUDeLt/kCdJxYcwidqP3fRkk9Xnt/TDC/lpTMTybrdERA9opVXN7xlI+AwEposgFbx2OrxHNXtc6E4J/sNOsOzgY+kMHmtm5H1tiDUAab4XD2Qj1ZAPHjLZ46LCkUqPXROTXsPA4W0ghC3wX1eIXP8HiJiq0gxXS+1yaIgiCDvk8wr9n4vEWCtWU4jdSZLLjtjn7cqPmVfg8wvF4V3B+vhDZKX0y3xqNTa4AXpCrW0B0V"}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?dryRun=All"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "pkixPublicKey": "YQ=="}}
    only: ["spec.maxExpirationSeconds"]
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}, "status": {"conditions": [{"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
  - get: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?includeObject=None&fieldSelector=spec.signerName%3D$GROUP/s,spec.podName%3Dp,spec.nodeName%3Dn"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests?fieldSelector=spec.podUID%3Da"
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"
    body: {"spec": {"podName": "other"}}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"
    body: {"metadata": {"labels": {"a b": "c"}, "finalizers": ["x"]}, "spec": {"podName": "A_"}}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"
    body: {"metadata": {"labels": {"a": "c"}}, "status": {"certificateChain": "x"}}
  - put: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    only: []
  - put: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/x"
    body: {"metadata": {"name": "x"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    only: []
  - delete: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"

- name: pod-certificate-status
  managedFields: true
  steps:
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "r"}, "spec": {"signerName": "$GROUP/s", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI", "unverifiedUserAnnotations": {"a.com/b": "c", "a.com/a": "d"}}}
    only: []
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {}, "metadata": {"labels": {"a": "b"}, "annotations": {"a": "b"}, "finalizers": ["a.com/b"]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {}, "metadata": {"labels": {"a b": "b"}}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Other", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Denied", "status": "False", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}, {"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}, {"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}, {"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"certificateChain": "x"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"notBefore": "2020-01-01T00:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "x"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "notAfter": "2020-01-01T00:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n", "notBefore": "2020-01-01T00:00:00Z", "notAfter": "2020-01-02T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n", "notBefore": "2020-01-01T00:00:00Z", "notAfter": "2020-01-02T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nMIHWMIGJoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEA7Uko\nxijRwsbq6QM4kFmVYSlZJzpcY/k2NsFGFKyHN9GjEDAOMAwGA1UdEwEB/wQCMAAw\nBQYDK2VwA0EA5ny38qtEoyHJIzy4bM3W+9MwZvKeuYTqSseOfSb2YUHcD84QWGIt\nu8rxMCVZc2Ugi8uEO4NQSIQw0TC29gluCQ==\n-----END CERTIFICATE-----\n", "notBefore": "2020-01-01T00:00:00Z", "notAfter": "2020-01-02T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nMIHWMIGJoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAgTl3\nDqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SjEDAOMAwGA1UdEwEB/wQCMAAw\nBQYDK2VwA0EAr4M7mBRFpNqmJ1RGSDaQgC6hXAzRNC7EW3r0/dDlz6Vwouwgdoc9\nmY29+I5hcLkE1xEjn7vpqpq2qrfd9TyOBg==\n-----END CERTIFICATE-----\n", "notBefore": "2020-01-01T00:00:00Z", "notAfter": "2020-01-02T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nMIHWMIGJoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAgTl3\nDqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SjEDAOMAwGA1UdEwEB/wQCMAAw\nBQYDK2VwA0EAr4M7mBRFpNqmJ1RGSDaQgC6hXAzRNC7EW3r0/dDlz6Vwouwgdoc9\nmY29+I5hcLkE1xEjn7vpqpq2qrfd9TyOBg==\n-----END CERTIFICATE-----\n", "notBefore": null, "notAfter": null, "beginRefreshAt": null}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nMIHWMIGJoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAgTl3\nDqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SjEDAOMAwGA1UdEwEB/wQCMAAw\nBQYDK2VwA0EAr4M7mBRFpNqmJ1RGSDaQgC6hXAzRNC7EW3r0/dDlz6Vwouwgdoc9\nmY29+I5hcLkE1xEjn7vpqpq2qrfd9TyOBg==\n-----END CERTIFICATE-----\n", "notBefore": "2019-01-01T00:00:00Z", "notAfter": "2021-01-01T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Issued", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}], "certificateChain": "-----BEGIN CERTIFICATE-----\nMIH1MIGooAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWMwHhcNMjAwMTAxMDAw\nMDAwWhcNMjAwMTAyMDAwMDAwWjAMMQowCAYDVQQDDAFjMCowBQYDK2VwAyEAgTl3\nDqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SjLzAtMAwGA1UdEwEB/wQCMAAw\nHQYDVR0RBBYwFIIAggRhLi5iggIuYYEGbm9ib2R5MAUGAytlcANBAEQAlz581rYE\nL4MHi7KZQcPMSXKuaABROC/V64nBmshWtPOrUak844Q9b6OBBZzshhKrTCU3rLIO\nYBICyw4bgwg=\n-----END CERTIFICATE-----\n", "notBefore": "2020-01-01T00:00:00Z", "notAfter": "2020-01-02T00:00:00Z", "beginRefreshAt": "2020-01-01T12:00:00Z"}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status"
    body: {"status": {"conditions": [{"type": "Denied", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {"conditions": null}}
    only: ["status", "metadata"]
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r/status?dryRun=All"
    body: {"status": {}}
    only: ["status", "metadata"]
  - get: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/r"
    only: ["metadata"]
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["certificates.k8s.io"], "resources": ["podcertificaterequests", "podcertificaterequests/status"], "verbs": ["*"]}, {"apiGroups": ["certificates.k8s.io"], "resources": ["signers"], "verbs": ["sign"], "resourceNames": ["a.com/b", "b.com/*"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "a"}, "spec": {"signerName": "a.com/b", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
    after: 1
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "b"}, "spec": {"signerName": "a.com/c", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
    after: 1
  - post: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests"
    body: {"metadata": {"name": "c"}, "spec": {"signerName": "b.com/c", "podName": "p", "podUID": "11111111-1111-1111-1111-111111111111", "serviceAccountName": "s", "serviceAccountUID": "11111111-1111-1111-1111-111111111111", "nodeName": "n", "nodeUID": "11111111-1111-1111-1111-111111111111", "stubPKCS10Request": "MH8wMwIBADAAMCowBQYDK2VwAyEAgTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5SgADAFBgMrZXADQQC0UOwhE7GZGhcq358VDiscxmLhfMXb3DPn3H33DGU0hGJGE40lK+cic1s2GtcIyx/yzpiZPPZ2Q596T9qnK1UI"}}
    headers: {"Impersonate-User": "$NS"}
    only: []
    after: 1
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/a/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/b/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/c/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Failed", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/b/status?dryRun=All"
    body: {"status": {}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/certificates.k8s.io/v1/namespaces/$NS/podcertificaterequests/b/status?dryRun=All"
    body: {"status": {"conditions": [{"type": "Other", "status": "True", "reason": "R", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}
    only: ["status", "metadata"]
    headers: {"Impersonate-User": "$NS"}
