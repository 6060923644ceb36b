// Package audit writes the audit log: one Event of audit.k8s.io/v1 on each line.
package audit

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/front"
)

const (
	idHeader = "Audit-Id"
	// maxText is the most that is logged of a header that the client chose.
	maxText = 1024
)

// A Log is a [front.Observer]. Each event is written before the request goes on, in one Write.
type Log struct {
	Policy *Policy
	Logger *slog.Logger

	mu  sync.Mutex // guards Out
	Out io.Writer
}

type event struct {
	metav1.TypeMeta
	Level            string                     `json:"level"`
	AuditID          string                     `json:"auditID"`
	Stage            string                     `json:"stage"`
	RequestURI       string                     `json:"requestURI"`
	Verb             string                     `json:"verb"`
	User             authenticationv1.UserInfo  `json:"user"`
	ImpersonatedUser *authenticationv1.UserInfo `json:"impersonatedUser,omitempty"`
	SourceIPs        []string                   `json:"sourceIPs,omitempty"`
	UserAgent        string                     `json:"userAgent,omitempty"`
	ObjectRef        *objectRef                 `json:"objectRef,omitempty"`
	ResponseStatus   *metav1.Status             `json:"responseStatus,omitempty"`
	RequestObject    json.RawMessage            `json:"requestObject,omitempty"`
	ResponseObject   json.RawMessage            `json:"responseObject,omitempty"`
	Received         metav1.MicroTime           `json:"requestReceivedTimestamp"`
	StageTimestamp   metav1.MicroTime           `json:"stageTimestamp"`
	Annotations      map[string]string          `json:"annotations,omitempty"`
}

type objectRef struct {
	Resource    string `json:"resource,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name,omitempty"`
	APIGroup    string `json:"apiGroup,omitempty"`
	APIVersion  string `json:"apiVersion,omitempty"`
	Subresource string `json:"subresource,omitempty"`
}

// Received tells the client the request's ID, and logs its arrival.
func (l *Log) Received(x *front.Exchange) { l.write(x, stageReceived) }

// Started logs the start of a stream.
func (l *Log) Started(x *front.Exchange) { l.write(x, stageStarted) }

// Finished logs the reply. As on the reference, a failed authentication has only the stage ResponseStarted.
func (l *Log) Finished(x *front.Exchange) {
	switch {
	case x.Panicked:
		l.write(x, stagePanic)
	case x.Code == http.StatusUnauthorized && !x.Authenticated:
		l.write(x, stageStarted)
	default:
		l.write(x, stageComplete)
	}
}

func (l *Log) write(x *front.Exchange, stage string) {
	if x.Header.Get(idHeader) == "" {
		x.Header.Set(idHeader, truncate(cmp.Or(x.HTTP.Header.Get(idHeader), string(uuid.NewUUID()))))
	}
	request := x.Request.Request
	request.User = x.RealUser
	r := l.Policy.ruleFor(&request, stage)
	if r == nil {
		return
	}
	e := describe(x)
	e.Level, e.Stage = r.Level, stage
	if stage != stageReceived {
		e.addOutcome(x, *cmp.Or(r.OmitManagedFields, &l.Policy.OmitManagedFields))
	}
	line, err := json.Marshal(e)
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		_, err = l.Out.Write(append(line, '\n'))
	}
	if err != nil {
		l.Logger.Error("an audit event was lost", "error", err)
	}
}

func truncate(text string) string { return text[:min(len(text), maxText)] }

func describe(x *front.Exchange) *event {
	e := &event{
		TypeMeta: metav1.TypeMeta{APIVersion: "audit.k8s.io/v1", Kind: "Event"},
		AuditID:  x.Header.Get(idHeader), RequestURI: x.HTTP.URL.RequestURI(), Verb: x.Verb,
		User: userInfo(x.RealUser), UserAgent: truncate(x.HTTP.UserAgent()),
		Received: metav1.NewMicroTime(x.Began), StageTimestamp: metav1.NewMicroTime(time.Now()),
	}
	if x.Authenticated && x.HTTP.Header.Get(authenticationv1.ImpersonateUserHeader) != "" {
		e.ImpersonatedUser = new(userInfo(x.User))
	}
	for _, ip := range utilnet.SourceIPs(x.HTTP) {
		e.SourceIPs = append(e.SourceIPs, ip.String())
	}
	if x.Resource != "" {
		e.ObjectRef = &objectRef{x.Resource, x.Namespace, x.Name, x.Group, x.Version, x.Subresource}
	}
	return e
}

func userInfo(u auth.User) authenticationv1.UserInfo {
	info := authenticationv1.UserInfo{Username: u.Name, UID: u.UID, Groups: u.Groups, Extra: map[string]authenticationv1.ExtraValue{}}
	for key, values := range u.Extra {
		info.Extra[key] = values
	}
	return info
}

func (e *event) addOutcome(x *front.Exchange, omitManagedFields bool) {
	o := &x.Outcome
	e.ResponseStatus = &metav1.Status{Code: int32(x.Code)}
	switch {
	case o.Err == nil:
	case e.Level == levelRequestResponse || x.Decision.Verdict != auth.Allow: // a request that was not let in has met no object
		e.ResponseStatus = new(status.Of(o.Err))
		e.ResponseStatus.TypeMeta = metav1.TypeMeta{}
	default: // even the level Request does not show the stored object, which a refused patch quotes
		e.ResponseStatus = new(status.Redacted(o.Err))
	}
	e.Annotations = map[string]string{}
	maps.Copy(e.Annotations, o.Annotations)
	if removedIn, deprecated := x.Deprecation(); deprecated {
		e.Annotations["k8s.io/deprecated"] = "true"
		if removedIn != "" {
			e.Annotations["k8s.io/removed-release"] = removedIn
		}
	}
	if x.Decided {
		decision := "forbid"
		if x.Decision.Verdict == auth.Allow {
			decision = "allow"
		}
		e.Annotations["authorization.k8s.io/decision"], e.Annotations["authorization.k8s.io/reason"] = decision, x.Decision.Reason
	}
	if e.ObjectRef != nil && e.ObjectRef.Name == "" && o.Result != nil && o.Result.Entry != nil {
		e.ObjectRef.Name = o.Result.Entry.Key.Name
	}
	redactAnnotations(e.Annotations, e.Level)
	if e.Level == levelMetadata {
		return
	}
	e.RequestObject = encode(requestObject(x), omitManagedFields)
	if e.Level == levelRequestResponse {
		e.ResponseObject = encode(responseObject(o), omitManagedFields)
	}
}
