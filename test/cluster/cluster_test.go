package main

import (
	"net/http"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver"
	simulated "github.com/coracle-k8s/coracle/apiserver/cluster"
	coraclekind "github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files of scenarios: %v", len(files), err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			t.Parallel()
			topic, err := loadTopic(file)
			must(t, err)
			for _, sc := range topic.scenarios {
				t.Run(sc.Name, func(t *testing.T) {
					got, err := playInBubble(t, sc)
					if problem := sc.verdict(topic.recordings[sc.Name], got, err); problem != "" {
						t.Error(problem)
					}
				})
			}
		})
	}
}

// playInBubble plays a scenario in virtual time, on a server of its own.
func playInBubble(t *testing.T, sc *scenario) (got recording, failure error) {
	synctest.Test(t, func(t *testing.T) {
		var config apiserver.Config
		config.EmulatedVersion = "1.34"
		config.Kinds = workloads.Kinds(workloads.Options{ServiceRanges: []netip.Prefix{netip.MustParsePrefix(launch.ServiceRange)}})
		config.Parts = []coraclekind.Part{simulated.Part(simulated.Options{Nodes: firstNodes})}
		rest := servertest.Start(t, config).RESTConfig()
		transport := &http.Transport{DialContext: rest.Dial, DisableCompression: true}
		defer transport.CloseIdleConnections()
		c, err := connect(t.Context(), &client{url: rest.Host, token: rest.BearerToken, transport: transport})
		must(t, err)
		defer c.close()
		got, failure = newSession(c, sc, 1).play()
	})
	return got, failure
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
