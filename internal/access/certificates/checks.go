package certificates

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/internal/base/nodeuser"
)

const (
	clientSigner         = "kubernetes.io/kube-apiserver-client"
	kubeletClientSigner  = "kubernetes.io/kube-apiserver-client-kubelet"
	kubeletServingSigner = "kubernetes.io/kubelet-serving"

	clientAuth, serverAuth            = "client auth", "server auth"
	digitalSignature, keyEncipherment = "digital signature", "key encipherment"
)

// A check says why a signer refuses a request, in kube-controller-manager's words and order.
type check func(request *x509.CertificateRequest, usages []string) error

func checkClient(_ *x509.CertificateRequest, usages []string) error {
	for _, usage := range usages {
		if usage != clientAuth && usage != digitalSignature && usage != keyEncipherment {
			return fmt.Errorf("invalid usage for client certificate: %s", usage)
		}
	}
	if !slices.Contains(usages, clientAuth) {
		return errors.New("missing required usage for client certificate: client auth")
	}
	return nil
}

func checkKubeletClient(request *x509.CertificateRequest, usages []string) error {
	return cmp.Or(
		checkNodeGroup(request),
		refuseNames("DNS", request.DNSNames), refuseNames("Email", request.EmailAddresses),
		refuseNames("IP", request.IPAddresses), refuseNames("URI", request.URIs),
		checkNodeName(request), checkKubeletUsages(usages, clientAuth),
	)
}

func checkKubeletServing(request *x509.CertificateRequest, usages []string) error {
	var unnamed error
	if len(request.DNSNames)+len(request.IPAddresses) == 0 {
		unnamed = errors.New("DNS or IP subjectAltName is required")
	}
	return cmp.Or(
		checkNodeGroup(request), unnamed,
		refuseNames("Email", request.EmailAddresses), refuseNames("URI", request.URIs),
		checkKubeletUsages(usages, serverAuth), checkNodeName(request),
	)
}

func refuseNames[Name any](sort string, names []Name) error {
	if len(names) > 0 {
		return fmt.Errorf("%s subjectAltNames are not allowed", sort)
	}
	return nil
}

func checkNodeGroup(request *x509.CertificateRequest) error {
	if !slices.Equal(request.Subject.Organization, []string{"system:nodes"}) {
		return errors.New("subject organization is not system:nodes")
	}
	return nil
}

func checkNodeName(request *x509.CertificateRequest) error {
	if !strings.HasPrefix(request.Subject.CommonName, nodeuser.Prefix) {
		return errors.New("subject common name does not begin with system:node:") //nolint:staticcheck // the wording is fixed
	}
	return nil
}

// checkKubeletUsages wants a purpose and digital signatures. Key encipherment, which only RSA keys have, may be left out.
func checkKubeletUsages(usages []string, purpose string) error {
	if want := sets.New(purpose, digitalSignature, keyEncipherment); !sets.New(usages...).Insert(keyEncipherment).Equal(want) {
		return fmt.Errorf("usages did not match %v", sets.List(want))
	}
	return nil
}
