package certificates

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

func plugins() []admit.Plugin {
	resources := []string{resource}
	return []admit.Plugin{
		{Name: "CertificateApproval", Resources: resources, Validate: admitApproval},
		{Name: "CertificateSigning", Resources: resources, Validate: admitSigning},
		{Name: "ClusterTrustBundleAttest", Resources: []string{bundlePlural + "." + group}, Validate: admitBundle},
		{Name: "CertificateSubjectRestriction", Resources: resources, Validate: admitSubject},
	}
}

func admitApproval(ctx context.Context, r *admit.Request) error {
	if r.Subresource != "approval" {
		return nil
	}
	return permitted(ctx, r, "approve")
}

func admitSigning(ctx context.Context, r *admit.Request) error {
	if r.Subresource != "status" || jsonx.Equal(r.Object["status"], r.OldObject["status"]) {
		return nil
	}
	return permitted(ctx, r, "sign")
}

func permitted(ctx context.Context, r *admit.Request, verb string) error {
	if signer := jsonx.String(r.OldObject, "spec", "signerName"); !allowed(ctx, r.Client, r.User, verb, signer) {
		return fmt.Errorf("user not permitted to %s requests with signerName %q", verb, signer)
	}
	return nil
}

// allowed asks for a verb on a signer, or on all the signers of its domain.
func allowed(ctx context.Context, client admission.Client, user auth.User, verb, signer string) bool {
	domain, _, _ := strings.Cut(signer, "/")
	return slices.ContainsFunc([]string{signer, domain + "/*"}, func(name string) bool {
		d, err := client.Authorize(ctx, &auth.Request{User: user, Verb: verb, Group: group, Version: "*", Resource: "signers", Name: name})
		return err == nil && d.Verdict == auth.Allow
	})
}

// admitSubject refuses a request for a certificate that nothing could restrain or revoke.
func admitSubject(_ context.Context, r *admit.Request) error {
	if r.Operation != admission.Create || jsonx.String(r.Object, "spec", "signerName") != clientSigner {
		return nil
	}
	request, err := parseRequest(r.Object)
	if err == nil && slices.Contains(request.Subject.Organization, authn.Masters) {
		err = fmt.Errorf("use of %s signer with %s group is not allowed", clientSigner, authn.Masters)
	}
	if err != nil {
		return apierrors.NewForbidden(r.Resource.GroupResource(), r.Name, err)
	}
	return nil
}
