package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/served"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

var gateMetric = regexp.MustCompile(`(?m)^kubernetes_feature_enabled\{name="(\w+)",.*\} ([01])$`)

// recordGates returns a line NAME=BOOL for each feature gate.
func recordGates(server *launch.Server) (lines []string, err error) {
	metrics, err := send(server, http.MethodGet, "/metrics", nil)
	for _, match := range gateMetric.FindAllSubmatch(metrics, -1) {
		lines = append(lines, fmt.Sprintf("%s=%t", match[1], match[2][0] == '1'))
	}
	slices.Sort(lines)
	return lines, err
}

func recordDiscovery(server *launch.Server) ([]string, error) {
	return served.Resources(func(path string) (map[string]any, error) { return call(server, http.MethodGet, path, nil) })
}

func call(server *launch.Server, method, path string, body []byte) (map[string]any, error) {
	text, err := send(server, method, path, body)
	if err != nil {
		return nil, err
	}
	return jsonx.DecodeObject(text)
}

func send(server *launch.Server, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequest(method, server.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer admin")
	if body != nil {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := server.Client().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	}
	return text, err
}
