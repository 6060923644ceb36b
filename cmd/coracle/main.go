// Command coracle is a Kubernetes API server in one program, with tools for its
// data and for CustomResourceDefinitions. Run "coracle --help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(report(os.Stderr, commandNamed(os.Args[0]).ExecuteContext(ctx)))
}

// commandNamed chooses the command by the program's file name, since envtest runs it as etcd and as kube-apiserver.
func commandNamed(path string) *cobra.Command {
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") {
	case etcdName:
		return newEtcdStandIn()
	case apiserverName:
		return newAPIServerStandIn()
	}
	return newRootCommand()
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "coracle",
		Short: "A Kubernetes API server that starts in milliseconds and keeps its data in one file",
		Example: `  coracle up
  coracle serve
  coracle validate --crds config/crd config/samples
  KUBEBUILDER_ASSETS=$(coracle envtest bin/envtest) go test ./...`,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return exitError{2, fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())}
	})
	addGroup(root, "A local cluster:", newUpCommand(), newDownCommand(), newResetCommand(), newListCommand())
	addGroup(root, "Serving:", newServeCommand(), newKubeconfigCommand(), newEnvtestCommand())
	addGroup(root, "Checking, with no server:", newValidateCommand(), newCostCommand())
	addGroup(root, "Data:", newBackupCommand(), newRestoreCommand(), newCompactCommand(), newMigrateCommand())
	root.AddCommand(newVersionCommand(), newBackgroundCommand())
	root.Version = versionText()
	root.SetVersionTemplate("{{.Version}}\n")
	for _, cmd := range root.Commands() {
		guideCompletion(cmd)
	}
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// guideCompletion keeps a shell from offering files where none fits.
func guideCompletion(cmd *cobra.Command) {
	if cmd.Args != nil && cmd.ValidateArgs([]string{"file"}) != nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	_ = cmd.MarkFlagDirname("data-dir") // not every command has it
}

// An exitError ends the program with its code. If its error is nil, nothing more is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.code)
	}
	return e.err.Error()
}

func (e exitError) Unwrap() error { return e.err }

// report prints an error as one line, and returns the exit code.
func report(w io.Writer, err error) int {
	if err == nil {
		return 0
	}
	exit := exitError{1, err}
	errors.As(err, &exit)
	if exit.err != nil {
		line := strings.Join(strings.FieldsFunc(err.Error(), unicode.IsControl), " ")
		_, _ = fmt.Fprintln(w, "coracle:", strings.TrimPrefix(line, "apiserver: "))
	}
	return exit.code
}
