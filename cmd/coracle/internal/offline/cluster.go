package offline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A cluster is a server in memory, with a client that calls its handler.
type cluster struct {
	ctx        context.Context
	server     *apiserver.Server
	token      string
	resources  map[string][]metav1.APIResource // by apiVersion
	namespaces map[string]bool
}

func start(ctx context.Context, r release.Release) (*cluster, error) {
	// A real cluster may have any range for its services, and of either family.
	anywhere := []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0), netip.PrefixFrom(netip.IPv6Unspecified(), 0)}
	config := apiserver.Config{
		EmulatedVersion: r.String(),
		Kinds:           workloads.Kinds(workloads.Options{ServiceRanges: anywhere}),
		Controllers:     []string{"-*"},
		// These judge an object by others, which a real cluster may have or lack.
		DisablePlugins: []string{"ServiceAccount", "Priority", "RuntimeClass", "ResourceQuota", "MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"},
	}
	config.Dial = func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("nothing is called when validating offline")
	}
	server, err := apiserver.New(config)
	if err != nil {
		return nil, err
	}
	return &cluster{
		ctx: ctx, server: server, token: server.RESTConfig().BearerToken,
		resources: map[string][]metav1.APIResource{}, namespaces: map[string]bool{},
	}, nil
}

func (c *cluster) close() { _ = c.server.Close() } // it stores nothing, so a failure loses nothing

// A reply is a response that has been received. It is the handler's ResponseWriter.
type reply struct {
	code   int
	header http.Header
	bytes.Buffer
}

func (r *reply) Header() http.Header  { return r.header }
func (r *reply) WriteHeader(code int) { r.code = code }
func (r *reply) ok() bool             { return r.code < http.StatusMultipleChoices }

// status returns the Status of a failure.
func (r *reply) status() metav1.Status {
	var s metav1.Status
	if json.Unmarshal(r.Bytes(), &s) != nil || s.Message == "" {
		s.Message = strings.TrimSpace(http.StatusText(r.code) + " " + r.String())
	}
	return s
}

func (c *cluster) do(method, path, query string, body map[string]any) *reply {
	var data []byte
	if body != nil {
		data = jsonx.AppendObject(nil, body)
	}
	r := &http.Request{
		Method: method, URL: &url.URL{Path: path, RawQuery: query},
		Body: io.NopCloser(bytes.NewReader(data)), ContentLength: int64(len(data)),
		Header: http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}, "User-Agent": {"coracle"}},
	}
	w := &reply{code: http.StatusOK, header: http.Header{}}
	c.server.ServeHTTP(w, r.WithContext(c.ctx))
	return w
}

func versionPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

func (c *cluster) discover(apiVersion string) []metav1.APIResource {
	resources, known := c.resources[apiVersion]
	if !known {
		var list metav1.APIResourceList
		if r := c.do(http.MethodGet, versionPath(apiVersion), "", nil); r.ok() && json.Unmarshal(r.Bytes(), &list) == nil {
			resources = list.APIResources
		}
		c.resources[apiVersion] = resources
	}
	return resources
}

func (c *cluster) forgetResources() { clear(c.resources) }

// resource returns the resource that serves a document's kind and version, or nil.
func (c *cluster) resource(doc *manifest.Document) *metav1.APIResource {
	if doc.Type().Version == "" {
		return nil
	}
	for _, r := range c.discover(jsonx.String(doc.Object, "apiVersion")) {
		if r.Kind == doc.Type().Kind && !strings.Contains(r.Name, "/") {
			return &r
		}
	}
	return nil
}

// servedAs names a served kind that is spelled like the given one but for case, or returns "".
func (c *cluster) servedAs(kind string) string {
	versions := []string{"v1"}
	var groups metav1.APIGroupList
	_ = json.Unmarshal(c.do(http.MethodGet, "/apis", "", nil).Bytes(), &groups) // on an error, the hint covers only the core group
	for _, group := range groups.Groups {
		versions = append(versions, group.PreferredVersion.GroupVersion)
	}
	for _, apiVersion := range versions {
		for _, r := range c.discover(apiVersion) {
			if strings.EqualFold(r.Kind, kind) && !strings.Contains(r.Name, "/") {
				return r.Kind + " in " + apiVersion
			}
		}
	}
	return ""
}
