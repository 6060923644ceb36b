package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const (
	maxAnswerTime    = 5 * time.Second
	maxLimitsRSSMiB  = 512
	maxRequestLength = 3 << 20
	hungUp           = 0 // in place of a code: the connection closed without a whole answer
)

// excess is an unreasonable request. It must get a 4xx Status or, where the
// reference does something else, what the reference does.
type excess struct {
	name      string
	reference []int // as recorded from kube-apiserver 1.34.3
	request   workload.Request
	withhold  int // bytes of the body that are announced but never sent
}

func excesses() []excess {
	post := func(contentType, body string) workload.Request {
		return workload.Request{Method: "POST", Path: workload.Widgets, Type: contentType, Body: []byte(body)}
	}
	patch := func(operations string) workload.Request {
		body := "[" + strings.TrimSuffix(operations, ",") + "]"
		return workload.Request{Method: "PATCH", Path: path("target"), Type: workload.JSONPatch, Body: []byte(body)}
	}
	selector := func(terms int) workload.Request {
		var s strings.Builder
		for i := range terms {
			fmt.Fprintf(&s, "k%d!=v,", i)
		}
		return workload.Get(workload.Widgets + "?labelSelector=" + url.QueryEscape(s.String()+"tier"))
	}
	valid := string(workload.Widget("excess", 0, ""))
	// These bodies are valid but for the unknown field, which would be pruned.
	with := func(extra string) string { return strings.TrimSuffix(valid, "}") + `,"extra":` + extra + "}" }
	deep := with(strings.Repeat("[", 500000) + strings.Repeat("]", 500000))
	aliases := "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: excess}\nspec: {image: 'a:1', owner: a}\na0: &a0 [x]\n"
	for i := range 9 { // 9^9 strings
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	var copies string
	for i := range 20 { // each doubles the object, to 1 GiB
		copies += fmt.Sprintf(`{"op":"copy","from":"/spec","path":"/spec/copy%d"},`, i)
	}
	apply := workload.Request{Method: "PATCH", Path: path("excess") + "?fieldManager=stress", Type: workload.ApplyPatch, Body: []byte(aliases)}
	return []excess{
		{"large-body", []int{413}, post(workload.JSON, with(`"`+strings.Repeat("x", maxRequestLength)+`"`)), 0},
		{"deep-json", []int{400}, post(workload.JSON, deep), 0},
		{"deep-yaml", []int{400}, post(workload.YAML, "# not JSON\n"+deep), 0},
		{"aliases", []int{400}, post(workload.YAML, aliases), 0},
		{"aliases-apply", []int{400}, apply, 0},
		{"patch-operations", []int{413}, patch(strings.Repeat(`{"op":"add","path":"/spec/note","value":"x"},`, 10001)), 0},
		{"patch-copies", []int{422}, patch(copies), 0},
		{"long-selector", []int{200}, selector(20000), 0},
		{"cut-json", []int{400}, post(workload.JSON, valid[:len(valid)/2]), 0},
		// In the reference, a race between handler and timeout filter decides.
		{"cut-upload", []int{500, 504, hungUp}, post(workload.JSON, valid+strings.Repeat(" ", 100)), 100},
	}
}

// limits sends each excess once per round. None may change what is stored.
func (t *trial) limits(ctx context.Context) (string, error) {
	target, err := write(ctx, t.admin, change{Type: added, Name: "target"})
	if err != nil {
		return "", err
	}
	before, err := workload.RSS(t.server.PIDs())
	if err != nil {
		return "", err
	}
	var slowest time.Duration
	var codes, wrong []string
	for round := 0; round < t.rounds && wrong == nil; round++ {
		codes = nil
		for _, e := range excesses() {
			began := time.Now()
			code, err := t.refuse(ctx, e)
			slowest, codes = max(slowest, time.Since(began)), append(codes, fmt.Sprintf("%s %d", e.name, code))
			if err != nil {
				wrong = append(wrong, fmt.Sprintf("%s: %v", e.name, err))
			}
		}
	}
	if wrong != nil {
		return "", errors.New(strings.Join(wrong, "; "))
	}
	found, err := list(ctx, t.admin, 0)
	if err = cmp.Or(err, found.objects.equal(state{target.Name: target.version})); err != nil {
		return "", err
	}
	if _, err := write(ctx, t.admin, change{Type: added, Name: "afterwards"}); err != nil {
		return "", err
	}
	peak, err := workload.PeakRSS(t.server.PIDs())
	figure := fmt.Sprintf("slowest answer %.2f s, RSS grew %.0f MiB (at most %d); %s",
		slowest.Seconds(), peak-before, maxLimitsRSSMiB, strings.Join(codes, ", "))
	if err == nil && peak-before > maxLimitsRSSMiB {
		err = errors.New(figure)
	}
	return figure, err
}

// refuse sends e and judges the answer.
func (t *trial) refuse(ctx context.Context, e excess) (int, error) {
	code, answer, err := t.send(ctx, e)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		code = hungUp
	} else if err != nil {
		return code, err
	}
	var o object
	isStatus := json.Unmarshal(answer, &o) == nil && o.Kind == "Status" && o.Code == code
	if code/100 == 4 && isStatus || code/100 != 4 && slices.Contains(e.reference, code) {
		return code, nil
	}
	return code, fmt.Errorf("code %d (the reference gives %v) %.200q", code, e.reference, answer)
}

func (t *trial) send(ctx context.Context, e excess) (code int, answer []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, maxAnswerTime)
	defer cancel()
	var resp *http.Response
	if e.withhold > 0 {
		resp, err = t.sendPart(ctx, e)
	} else {
		resp, err = t.admin.Open(ctx, e.request)
	}
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(resp.Body, 16<<20))
	return resp.StatusCode, answer, err
}

// sendPart sends the request over HTTP/1.1 and closes its own side too early.
func (t *trial) sendPart(ctx context.Context, e excess) (*http.Response, error) {
	host, r := strings.TrimPrefix(t.server.URL, "https://"), e.request
	conn, err := (&tls.Dialer{Config: t.server.PKI.ClientTLS()}).DialContext(ctx, "tcp", host)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer admin\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
		r.Method, r.Path, host, r.Type, len(r.Body), r.Body[:len(r.Body)-e.withhold])
	if err = cmp.Or(err, conn.(*tls.Conn).CloseWrite()); err != nil {
		return nil, err
	}
	return http.ReadResponse(bufio.NewReader(conn), nil)
}
