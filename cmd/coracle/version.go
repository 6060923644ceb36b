package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// version is set by "make dist". Otherwise the build's own record is used.
var version string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), versionText())
			return err
		},
	}
}

func versionText() string {
	own := version
	if info, ok := debug.ReadBuildInfo(); ok && own == "" {
		own = info.Main.Version
	}
	return fmt.Sprintf("coracle %s, which answers as Kubernetes %s, or as any since %s (%s %s/%s)",
		own, release.Default(), release.All()[0], runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
