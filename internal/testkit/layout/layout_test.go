// Package layout_test holds the rules for imports that docs/architecture.md describes.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "github.com/coracle-k8s/coracle/"
	root   = "../../.."
)

// A group is some folders, each with all below it. A package belongs to the group with the longest folder that holds it.
type group struct {
	folders []string
	// may names the groups that it may import, besides itself.
	may string
}

const (
	anything       = "*"
	engineAndBelow = "engine object object/cel state base kind admission auth cel schema storage"
)

var groups = map[string]group{
	"top": {[]string{"apiserver", "cmd", "examples", "internal/testkit"}, anything},

	"serve":       {[]string{"internal/serve"}, engineAndBelow},
	"access":      {[]string{"internal/access"}, engineAndBelow},
	"plugins":     {[]string{"internal/plugins"}, engineAndBelow},
	"kinds":       {[]string{"internal/kinds"}, engineAndBelow},
	"controllers": {[]string{"internal/controllers"}, engineAndBelow},

	"engine":     {[]string{"internal/engine"}, "object object/cel state base kind admission auth schema storage"},
	"object":     {[]string{"internal/object"}, "object/cel base kind auth cel schema"},
	"object/cel": {[]string{"internal/object/celenv", "internal/object/cellib"}, "base auth schema"},
	"state":      {[]string{"internal/state"}, "base storage"},
	"base":       {[]string{"internal/base"}, ""},

	"kind":      {[]string{"apiserver/kind"}, "base admission auth schema"},
	"admission": {[]string{"admission"}, "base auth"},
	"auth":      {[]string{"auth"}, "base"},
	"cel":       {[]string{"cel"}, "base schema object/cel"},
	"schema":    {[]string{"schema"}, "base"},
	"storage":   {[]string{"storage"}, "base state"},
}

// confined are libraries that only the given folders may import.
var confined = map[string][]string{
	"k8s.io/apiserver":                           nil,
	"k8s.io/apiextensions-apiserver":             nil,
	"k8s.io/kube-aggregator":                     nil,
	"k8s.io/component-base":                      nil,
	"k8s.io/kubernetes":                          nil,
	"k8s.io/apimachinery/pkg/util/managedfields": nil,
	"k8s.io/kube-openapi/pkg/validation":         nil,
	"sigs.k8s.io/controller-runtime":             nil,
	"sigs.k8s.io/structured-merge-diff":          {"internal/object/apply"},
	"github.com/spf13/cobra":                     {"cmd"},
}

// heavy are the libraries that a program does not get by importing apiserver.
var heavy = []string{"go.etcd.io/etcd", "github.com/coreos/go-oidc", "github.com/spf13/cobra", "sigs.k8s.io/kustomize", "k8s.io/client-go/kubernetes"}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

func groupOf(pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		for name, g := range groups {
			if slices.Contains(g.folders, pkg) {
				return name
			}
		}
	}
	return ""
}

// sources returns the imports of the module's Go files, whatever their build tags.
// Reading the files here, and not through "go list", tells the test cache what the result depends on.
func sources(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			if _, err := os.Stat(filepath.Join(root, name, "go.mod")); err == nil || entry.Name() == "testdata" || entry.Name()[0] == '.' {
				return fs.SkipDir
			}
			return nil
		}
		if path.Ext(name) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports[name] = nil
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			imports[name] = append(imports[name], imported)
		}
		return nil
	})
	if err != nil || len(imports) == 0 {
		t.Fatalf("read %d files: %v", len(imports), err)
	}
	return imports
}

func TestImportsPointDown(t *testing.T) {
	files := sources(t)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		from := groupOf(path.Dir(file))
		if from == "" {
			t.Errorf("%s is in no group", file)
			continue
		}
		may := append(strings.Fields(groups[from].may), from)
		if may[0] == anything || strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, imported := range files[file] {
			if pkg, ours := strings.CutPrefix(imported, module); ours && !slices.Contains(may, groupOf(pkg)) {
				t.Errorf("%s imports %s, but the group %s may import only %v", file, pkg, from, may)
			}
		}
	}
}

func TestLibrariesStayWhereTheyBelong(t *testing.T) {
	for file, imports := range sources(t) {
		for library, folders := range confined {
			if !within(file, folders...) && slices.ContainsFunc(imports, func(imported string) bool { return within(imported, library) }) {
				t.Errorf("%s imports %s, which is allowed only in %v", file, library, folders)
			}
		}
	}
}

func TestTheLibraryIsLight(t *testing.T) {
	sources(t) // for the test cache
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./apiserver", "./apiserver/workloads")
	list.Dir, list.Stderr = root, t.Output()
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		for _, imported := range packages[1:] {
			if within(imported, heavy...) && !within(packages[0], heavy...) {
				t.Errorf("apiserver or workloads links %s, through %s", imported, packages[0])
			}
		}
	}
}

func TestOnlyAClusterLinksItsControllers(t *testing.T) {
	sources(t) // for the test cache
	list := exec.Command("go", "list", "-deps", "./apiserver", "./apiserver/workloads")
	list.Dir, list.Stderr = root, t.Output()
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	// Every controller of the cluster is built on package workload.
	for _, pkg := range []string{"apiserver/cluster", "internal/controllers/workload"} {
		if slices.Contains(strings.Fields(string(out)), module+pkg) {
			t.Errorf("apiserver or workloads links %s", pkg)
		}
	}
}
