package kubeconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestErrorsRepeatNoToken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	const user = "- {name: a, user: {token: secret}}\n"
	if err := os.WriteFile(path, []byte("apiVersion: v1\nkind: Config\nusers:\n"+user+user), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Load(path)
	if got := fmt.Sprint(err); !strings.Contains(got, `duplicate name "a"`) || strings.Contains(got, "secret") {
		t.Errorf("Load = %v, want the name and not the token", err)
	}
}
