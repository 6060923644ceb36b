package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

type kubeconfigFlags struct {
	dataDir, server, user string
	groups                []string
	duration              time.Duration
}

func newKubeconfigCommand() *cobra.Command {
	f := &kubeconfigFlags{}
	cmd := &cobra.Command{
		Use:   "kubeconfig --user NAME",
		Short: "Print a kubeconfig for a user",
		Long: `Print a kubeconfig with a new client certificate, signed by the data folder's CA.
The user has no rights until a role is bound to them. A certificate cannot be
revoked, so keep the output private and --duration short.`,
		Example: `  coracle kubeconfig --user alice --group dev > alice.kubeconfig
  kubectl create rolebinding dev --clusterrole=edit --group=dev`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text, err := f.kubeconfig()
			if err == nil {
				makeOutputPrivate(cmd.OutOrStdout())
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&f.user, "user", "", "name of the user")
	cmd.Flags().StringArrayVar(&f.groups, "group", nil, "group of the user; may be repeated")
	cmd.Flags().DurationVar(&f.duration, "duration", pki.Year, "how long the certificate lasts")
	cmd.Flags().StringVar(&f.dataDir, "data-dir", defaultDataDir, "data folder of the server")
	cmd.Flags().StringVar(&f.server, "server", "", "URL of the server; by default that of its last start")
	return cmd
}

func (f *kubeconfigFlags) kubeconfig() ([]byte, error) {
	switch {
	case f.user == "":
		return nil, exitError{2, errors.New("--user is required")}
	case slices.Contains(f.groups, ""):
		return nil, exitError{2, errors.New("--group must not be empty")}
	case f.duration <= 0:
		return nil, exitError{2, errors.New("--duration must be above zero")}
	}
	if info, err := os.Stat(filepath.Join(f.dataDir, pki.CAFile)); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, fmt.Errorf("%s has no CA: run 'coracle serve' first, or name its folder with --data-dir", f.dataDir)
	}
	ca, err := authority.Open(f.dataDir)
	if err != nil {
		return nil, err
	}
	// The administrator's file says where the server is and what verifies it.
	path := filepath.Join(f.dataDir, kubeconfigFile)
	admin, err := kubeconfig.Load(path)
	if err != nil || admin.Clusters[pki.ContextName] == nil {
		return nil, fmt.Errorf("%s is not as 'coracle serve' writes it: start the server again", path)
	}
	cluster := admin.Clusters[pki.ContextName]
	ca.ServerCA = cluster.CertificateAuthorityData
	return ca.Kubeconfig(cmp.Or(f.server, cluster.Server), f.duration, f.user, f.groups...)
}
