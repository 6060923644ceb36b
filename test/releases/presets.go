package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// varying finds the values that differ from one server to the next.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

const (
	rbac        = "/apis/rbac.authorization.k8s.io/v1/"
	flowControl = "/apis/flowcontrol.apiserver.k8s.io/v1/"
)

func recordRoles(server *launch.Server) ([]string, error) {
	for _, name := range []string{"view", "edit", "admin"} { // each is a part of the next
		if err := aggregate(server, name); err != nil {
			return nil, err
		}
	}
	return record(server, rbac, "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding")
}

// recordFairness first waits for the status of the flow schemas, which the reference writes after it is ready.
func recordFairness(server *launch.Server) ([]string, error) {
	for range 100 {
		list, err := call(server, http.MethodGet, flowControl+"flowschemas", nil)
		if err != nil {
			return nil, err
		}
		unsettled := func(schema map[string]any) bool {
			conditions := jsonx.Maps(schema, "status", "conditions")
			return len(conditions) == 0 || conditions[0]["reason"] != "Found"
		}
		if schemas := jsonx.Maps(list, "items"); len(schemas) > 0 && !slices.ContainsFunc(schemas, unsettled) {
			return record(server, flowControl, "FlowSchema", "PriorityLevelConfiguration")
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil, errors.New("the flow schemas got no status")
}

func record(server *launch.Server, groupVersion string, kinds ...string) (lines []string, err error) {
	for _, name := range kinds {
		plural := strings.ToLower(name) + "s"
		list, err := call(server, http.MethodGet, groupVersion+plural, nil)
		if err != nil {
			return nil, err
		}
		for _, object := range jsonx.Maps(list, "items") {
			object["apiVersion"], object["kind"] = list["apiVersion"], name
			jsonx.Delete(object, "metadata", "resourceVersion")
			template := varying.ReplaceAllFunc(jsonx.AppendObject(nil, object), func(value []byte) []byte { return bytes.Repeat([]byte("#"), len(value)) })
			lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s", plural, jsonx.String(object, "metadata", "namespace"), jsonx.String(object, "metadata", "name"), template))
		}
	}
	return lines, nil
}

// aggregate gives a role the rules that kube-controller-manager would, so that they are in force when a server starts.
func aggregate(server *launch.Server, name string) error {
	parts, err := call(server, http.MethodGet, rbac+"clusterroles?labelSelector=rbac.authorization.k8s.io/aggregate-to-"+name, nil)
	if err != nil {
		return err
	}
	var rules []any
	for _, role := range jsonx.Maps(parts, "items") {
		for _, rule := range jsonx.List(role, "rules") {
			if !slices.ContainsFunc(rules, func(other any) bool { return jsonx.Equal(rule, other) }) {
				rules = append(rules, rule)
			}
		}
	}
	role := map[string]any{"apiVersion": parts["apiVersion"], "kind": "ClusterRole", "metadata": map[string]any{"name": name}, "rules": rules}
	_, err = call(server, http.MethodPatch, rbac+"clusterroles/"+name+"?force=true&fieldManager=clusterrole-aggregation-controller", jsonx.AppendObject(nil, role))
	return err
}
