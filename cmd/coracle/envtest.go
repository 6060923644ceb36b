package main

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
)

// The names under which Coracle stands in for the programs that envtest runs.
const (
	etcdName      = "etcd"
	apiserverName = "kube-apiserver"
)

func newEnvtestCommand() *cobra.Command {
	var version string
	cmd := &cobra.Command{
		Use:   "envtest DIR",
		Short: "Fill a folder with stand-ins for the programs that envtest runs",
		Long: `Put Coracle into DIR under the names etcd and kube-apiserver, link kubectl there if one
is on the PATH, and print DIR's absolute path. A suite that uses controller-runtime's
envtest then runs unchanged. Files that are not Coracle's are never replaced. The folder
holds one release of Kubernetes at a time.

While the suite runs:
` + standInEnvironment,
		Example: `  KUBEBUILDER_ASSETS=$(coracle envtest bin/envtest) go test ./...
  KUBEBUILDER_ASSETS=$(coracle envtest --emulated-version=1.35 bin/envtest-1.35) go test ./...`,
		Args:              oneFile("the folder to fill"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			emulated, err := parseEmulatedVersion(version)
			if err != nil {
				return err
			}
			dir, err := filepath.Abs(args[0]) // go test runs each package in a folder of its own
			if err != nil {
				return err
			}
			if err := installStandIns(dir); err != nil {
				return err
			}
			if err := pinRelease(dir, emulated); err != nil {
				return err
			}
			if err := linkKubectl(dir); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), dir)
			return err
		},
	}
	bindEmulatedVersion(cmd.Flags(), &version)
	return cmd
}

func programPath(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

// installStandIns uses hard links or copies, which outlive the program that "go run" builds.
func installStandIns(dir string) error {
	source, err := os.Executable()
	if err == nil {
		source, err = filepath.EvalSymlinks(source)
	}
	if err != nil {
		return fmt.Errorf("finding this program: %w", err)
	}
	paths := []string{programPath(dir, etcdName), programPath(dir, apiserverName)}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, path := range paths {
		if err := checkReplaceable(path); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := placeProgram(source, path); err != nil {
			return err
		}
	}
	return nil
}

// checkReplaceable fails unless the file is missing or is some build of this program.
func checkReplaceable(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		own, ok := debug.ReadBuildInfo()
		if other, err := buildinfo.ReadFile(path); ok && err == nil && other.Path == own.Path {
			return nil
		}
	}
	return fmt.Errorf("%s is there already and is not Coracle: remove it, or name another folder", path)
}

// placeProgram replaces path atomically, so suites that are running or starting are not disturbed.
func placeProgram(source, path string) error {
	from, err := os.Stat(source)
	if err != nil {
		return err
	}
	if to, err := os.Lstat(path); err == nil && to.Size() == from.Size() && to.ModTime().Equal(from.ModTime()) && to.Mode() == from.Mode() {
		return nil
	}
	return newfile.Link(source, path)
}

// linkKubectl links the kubectl of the PATH into dir. It replaces nothing but a broken link.
func linkKubectl(dir string) error {
	path := programPath(dir, "kubectl")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	kubectl, err := exec.LookPath("kubectl")
	if err != nil {
		return nil // few suites need one
	}
	if _, err := os.Readlink(path); err == nil {
		_ = os.Remove(path) // another run may be doing the same
	}
	if err := os.Symlink(kubectl, path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return placeProgram(kubectl, path) // on Windows, a symbolic link takes a privilege
}
