package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
)

var recordFrom = flag.String("record-from", "", "kubeconfig of a new kube-apiserver with a script's flags, whose answers are written into that script")

const answerMark = "  => "

// TestScripts plays conversations that need flags, which the parity cases cannot have. A script's first line has the flags.
// A request is "USER METHOD PATH[#FIELD,...] [YAML]", where the user is admin or node:NAME and $NAME is the UID of the
// object of that name. The next line is what kube-apiserver 1.34.3 answered: the code, and the fields or else an error's message.
func TestScripts(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/scripts/*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			lines := strings.Split(string(must(os.ReadFile(path))), "\n")
			if *recordFrom != "" {
				recordScript(t, path, lines)
				return
			}
			_, client := startServing(t, t.TempDir(), append(strings.Fields(lines[0]), "--in-memory", "--emulated-version=1.34")...)
			c := conversation{client, map[string]string{}}
			for i := 1; i < len(lines); i++ {
				if !isRequest(lines[i]) {
					continue
				}
				if got := answerMark + c.play(lines[i]); got != lines[i+1] {
					t.Errorf("%s:%d: %.200s\ngot  %s\nwant %s", path, i+1, lines[i], got, lines[i+1])
				}
			}
		})
	}
}

func isRequest(line string) bool {
	return line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, answerMark)
}

func recordScript(t *testing.T, path string, lines []string) {
	config := must(kubeconfig.RESTConfig(*recordFrom))
	c, recorded := conversation{apiClient{t, config.Host, must(rest.HTTPClientFor(config))}, map[string]string{}}, lines[:1:1]
	for _, line := range lines[1:] {
		if isRequest(line) {
			recorded = append(recorded, line, answerMark+c.play(line))
			time.Sleep(100 * time.Millisecond) // the reference's plugins and authorizers read from caches
		} else if !strings.HasPrefix(line, answerMark) {
			recorded = append(recorded, line)
		}
	}
	writeFile(t, path, strings.Join(recorded, "\n"))
}

type conversation struct {
	apiClient
	uids map[string]string // by the names of the objects that were created
}

// play sends a script's request, and returns the answer as the script has it.
func (c conversation) play(line string) string {
	line = regexp.MustCompile(`\$\w+`).ReplaceAllStringFunc(line, func(name string) string { return c.uids[name[1:]] })
	words := append(strings.SplitN(line, " ", 4), "")
	user, method := words[0], words[1]
	path, fields, _ := strings.Cut(words[2], "#")
	body := ""
	if words[3] != "" {
		body = string(must(yaml.YAMLToJSON([]byte(words[3]))))
	}
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	if user != "admin" {
		request.Header.Set("Impersonate-User", "system:"+user)
		request.Header.Set("Impersonate-Group", "system:nodes")
	}
	reply := must(c.http.Do(request))
	defer reply.Body.Close()
	text := must(io.ReadAll(reply.Body))
	var object map[string]any
	if json.Unmarshal(text, &object) != nil {
		object = map[string]any{"message": strings.TrimSpace(string(text))}
	}
	if uid, ok := pick(object, "metadata.uid").(string); ok && reply.StatusCode == http.StatusCreated {
		c.uids[fmt.Sprint(pick(object, "metadata.name"))] = uid
	}
	answer := fmt.Sprint(reply.StatusCode)
	if reply.StatusCode >= 400 && fields != "reason" {
		answer, fields = fmt.Sprint(answer, " ", object["message"]), ""
	}
	for field := range strings.FieldsFuncSeq(fields, func(r rune) bool { return r == ',' }) {
		answer += " " + string(must(json.Marshal(pick(object, field))))
	}
	for name, uid := range c.uids {
		answer = strings.ReplaceAll(answer, uid, "$"+name)
	}
	return strings.TrimSpace(strings.ReplaceAll(answer, "\n", `\n`))
}

// pick returns the value at a dotted path, which goes on into each item of a list.
func pick(value any, path string) any {
	if path == "" {
		return value
	}
	if list, ok := value.([]any); ok {
		picked := make([]any, len(list))
		for i := range list {
			picked[i] = pick(list[i], path)
		}
		return picked
	}
	object, _ := value.(map[string]any)
	key, rest, _ := strings.Cut(path, ".")
	return pick(object[key], rest)
}
