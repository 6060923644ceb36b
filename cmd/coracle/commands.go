package main

import "github.com/spf13/cobra"

// commands are added by the files that define them, until all have landed.
var commands []func() *cobra.Command
