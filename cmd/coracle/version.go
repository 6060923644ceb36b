package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by "make dist". Otherwise the build's own record is used.
var version string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			own := version
			if info, ok := debug.ReadBuildInfo(); ok && own == "" {
				own = info.Main.Version
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "coracle %s, which answers as Kubernetes 1.34 (%s %s/%s)\n", own, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
