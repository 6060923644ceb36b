package kubelet_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

func script(t *testing.T, c *clustertest.Cluster, s cluster.Script) func() {
	t.Helper()
	remove, err := c.Scripts.Add(s)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Wait()
	return func() {
		remove()
		synctest.Wait()
	}
}

func TestTheLatestScriptCountsUntilItIsRemoved(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		const unready = "Running 0/1 Running 0"
		c.CreatePod("a", "", "")
		c.CreatePod("annotated", "run", "")
		c.CreatePod("registry", "", `containers: [{name: app, image: "app:5000/other"}]`)
		removeFirst := script(t, c, cluster.Script{Image: "app", Does: cluster.Unready})
		c.CreatePod("b", "", "")
		c.WantPod("a", unready)
		c.WantPod("annotated", running)
		c.WantPod("registry", running)
		removeSecond := script(t, c, cluster.Script{Selector: "app=a", Does: cluster.Run})
		c.WantPod("a", running)
		c.WantPod("b", unready)
		removeSecond()
		removeSecond()
		c.WantPod("a", unready)
		removeFirst()
		c.WantPod("a", running)
	})
}

func TestAScriptTakesItsTime(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		script(t, c, cluster.Script{StartAfter: time.Minute, ReadyAfter: time.Minute, ExitAfter: 2 * time.Minute, Does: cluster.Exit(2)})
		script(t, c, cluster.Script{Image: "migrate", ExitAfter: time.Minute})
		c.CreatePod("a", "", "restartPolicy: Never, initContainers: [{name: init, image: migrate}]")
		for _, want := range []string{"Pending 0/1 Init:0/1 0", "Pending 0/1 PodInitializing 0", "Running 0/1 Running 0", running} {
			c.WantPod("a", want)
			c.Sleep(59 * time.Second)
			c.WantPod("a", want)
			c.Sleep(time.Second)
		}
		c.WantPod("a", "Failed 0/1 Error 0")
	})
}

func TestAnInitContainerThatFails(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		remove := script(t, c, cluster.Script{Image: "migrate", Does: cluster.Exit(1)})
		c.CreatePod("once", "", "restartPolicy: Never, initContainers: [{name: init, image: migrate}]")
		c.CreatePod("again", "", "initContainers: [{name: init, image: migrate}]")
		c.WantPod("once", "Failed 0/1 Init:Error 0")
		c.WantPod("again", "Pending 0/1 Init:CrashLoopBackOff 1")
		remove()
		c.WantPod("again", running)
	})
}

func TestAFaultyScriptIsRefused(t *testing.T) {
	for want, s := range map[string]cluster.Script{
		`Selector "a b"`: {Selector: "a b"},
		`Does "crash"`:   {Does: "crash"},
		"negative":       {ReadyAfter: -1},
		"never exits":    {Does: cluster.Run, ExitAfter: 1},
	} {
		if _, err := new(cluster.Scripts).Add(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLogs(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		script(t, c, cluster.Script{Image: "app", Log: "one\ntwo\n"})
		script(t, c, cluster.Script{Selector: "app=slow", StartAfter: time.Hour})
		c.CreatePod("a", "", "initContainers: [{name: init, image: setup}]")
		c.CreatePod("crashing", "exit=1", "")
		c.CreatePod("slow", "", "")
		c.CreatePod("imageless", "no-image", "")
		c.CreatePod("manual", "manual", "")
		c.CreatePod("lost", "", "nodeName: node-2")
		c.Annotate(nodes+"node-2", "lost")
		c.Sleep(5 * time.Second)
		for path, want := range map[string]string{
			"a/log":                                "one\ntwo\n",
			"a/log?container=init&follow=true":     "container init is simulated: nothing of the image setup runs\n",
			"a/log?tailLines=1&timestamps=true":    "2000-01-01T00:00:00.000000000Z two\n",
			"a/log?tailLines=0":                    "",
			"a/log?limitBytes=5&follow=true":       "one\nt",
			"a/log?sinceSeconds=4":                 "",
			"a/log?sinceTime=2000-01-01T00:00:00Z": "one\ntwo\n",
			"crashing/log?follow=true":             "one\ntwo\n",
			"crashing/log?previous=true":           "one\ntwo\n",
		} {
			clustertest.Equal(t, path, c.Want(200, "GET", pods+path, "").Text, want)
		}
		for path, want := range map[string]string{
			"a/log?previous=true": `previous terminated container "app" in pod "a" not found`,
			"slow/log":            `container "app" in pod "slow" is waiting to start: ContainerCreating`,
			"imageless/log":       `container "app" in pod "imageless" is waiting to start: trying and failing to pull image`,
			"manual/log":          `container "app" in pod "manual" is not available`,
			"a/exec?command=ls":   "no container runs in pod a: this server stores or simulates pods, and executes nothing",
		} {
			clustertest.Equal(t, path, c.Want(400, "GET", pods+path, "").Object()["message"], want)
		}
		c.Want(503, "GET", pods+"lost/log", "")
	})
}

func TestAFollowedLogEndsWithItsContainer(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		script(t, c, cluster.Script{ExitAfter: time.Hour, Log: "hello"})
		c.CreatePod("a", "", "")
		started := time.Now()
		response, err := c.Open("GET", pods+"a/log?follow=true", "")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		line := make([]byte, 6)
		_, err = io.ReadFull(response.Body, line)
		clustertest.Equal(t, "the first line", []any{string(line), err, time.Since(started)}, "[hello\n <nil> 0s]")
		c.Patch(pods+"a", "{metadata: {labels: {a: b}}}")
		rest, err := io.ReadAll(response.Body)
		clustertest.Equal(t, "the rest", []any{len(rest), err, time.Since(started)}, "[0 <nil> 1h0m0s]")
	})
}
