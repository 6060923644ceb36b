// Package disktest gives a test a small disk that it can fill.
package disktest

import (
	"os"
	"path/filepath"
	"testing"
)

// Fill takes all the free space of a small disk, as another program would.
func Fill(t *testing.T, dir string) {
	t.Helper()
	if os.WriteFile(filepath.Join(dir, "ballast"), make([]byte, 32<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
}
