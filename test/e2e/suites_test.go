//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// A suite is one of controller-runtime's own, at the version in go.mod.
type suite struct {
	pkg string
	// passes counts Ginkgo's specs, or else Go's tests, so that no skip can take more than it names.
	passes int
	// skipSpecs are the ends of specs' full names. skipTests is a pattern for go test's -skip.
	skipSpecs []string
	skipTests string
}

var suites = []suite{
	{pkg: "client", passes: 312},
	{pkg: "cache", passes: 273, skipSpecs: []string{
		// It runs for three sorts of cache. It races with the informer's sync, and sometimes fails on kube-apiserver too.
		"should return an error when context is cancelled",
	}},
	{pkg: "controller/controllerutil", passes: 60},
	{pkg: "envtest", passes: 28},
	{pkg: "manager", passes: 91, skipSpecs: []string{
		// These listen on all interfaces.
		"should create a metrics server if a valid address is provided",
		"should create a metrics server if a valid address is provided and secure serving is enabled",
		"should return an error if the metrics bind address is already in use",
		"should return an error if the metrics bind address is already in use and secure serving enabled",
		"should create a listener for the health probes if a valid address is provided",
		"should return an error if the health probes bind address is already in use",
		"should stop serving metrics when stop is called",
		"should serve metrics endpoint",
		"should not serve anything other than metrics endpoint by default",
		"should serve metrics in its registry",
		"should serve extra endpoints",
		"should stop serving health probes when stop is called",
		"should serve readiness endpoint",
		"should serve liveness endpoint",
		"should stop serving pprof when stop is called",
		"should serve pprof endpoints",
	}},
	{pkg: "builder", passes: 72},
	{pkg: "webhook", passes: 8},
	// That half downloads the programs of an older Kubernetes.
	{pkg: "client/apiutil", passes: 26, skipTests: ".*/aggregatedDiscovery=false"},
}

// TestControllerRuntimeSuites runs one suite at a time: they have deadlines of a second.
func TestControllerRuntimeSuites(t *testing.T) {
	install := exec.Command(launch.Build(t), "envtest", filepath.Join(t.TempDir(), "the assets"))
	install.Env = append(os.Environ(), "PATH="+launch.Reference(t))
	assets, err := install.Output()
	if err != nil {
		t.Fatalf("coracle envtest: %v", err)
	}
	for _, s := range suites {
		t.Run(path.Base(s.pkg), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "go", s.arguments()...)
			cmd.Env = slices.DeleteFunc(os.Environ(), steersEnvtest)
			// With certificates in the temporary folder, builder's webhook servers would listen on all interfaces.
			cmd.Env = append(cmd.Env, "KUBEBUILDER_ASSETS="+strings.TrimSuffix(string(assets), "\n"), "TMPDIR="+t.TempDir())
			out, err := cmd.CombinedOutput()
			if passes := countPasses(string(out)); err != nil || passes != s.passes {
				t.Errorf("error %v and %d passes, want %d:\n%s", err, passes, s.passes, out)
			}
		})
	}
}

func countPasses(output string) int {
	if match := regexp.MustCompile(`! -- ([1-9]\d*) Passed`).FindStringSubmatch(output); match != nil {
		specs, _ := strconv.Atoi(match[1])
		return specs
	}
	return strings.Count(output, "--- PASS")
}

func (s suite) arguments() []string {
	args := []string{"test", "-v", "-vet=off", "-ldflags=-w", "-count=1", "-skip=" + s.skipTests,
		"sigs.k8s.io/controller-runtime/pkg/" + s.pkg, "-ginkgo.no-color"}
	for _, name := range s.skipSpecs {
		args = append(args, "-ginkgo.skip= "+regexp.QuoteMeta(name)+"$")
	}
	return args
}

// steersEnvtest reports whether a variable could turn a suite to other programs, or to a real cluster.
func steersEnvtest(variable string) bool {
	return slices.ContainsFunc([]string{"KUBE", "TEST_ASSET_", "USE_EXISTING_CLUSTER=", "CORACLE_"},
		func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}
