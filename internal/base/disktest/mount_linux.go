package disktest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

const childVariable = "CORACLE_TEST_SMALL_DISK"

// Run calls test with a folder on a tmpfs of the given size. To mount that without privileges, it
// runs the top-level test t again, in a process with namespaces of its own. It skips t where that is not allowed.
func Run(t *testing.T, mebibytes int, test func(dir string)) {
	t.Helper()
	if os.Getenv(childVariable) != "" {
		dir := t.TempDir()
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=%dm", mebibytes)); err != nil {
			t.Skipf("cannot mount a tmpfs: %v", err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
		test(dir)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := child.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%v\n%s", err, output)
	}
	if err != nil || bytes.Contains(output, []byte("--- SKIP")) {
		t.Skipf("there is no small disk here: %v\n%s", err, output)
	}
}
