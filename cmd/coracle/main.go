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
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	root := newRootCommand()
	os.Exit(report(os.Stderr, root.ExecuteContext(ctx)))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "coracle",
		Short: "A Kubernetes API server that starts in milliseconds and keeps its data in one file",
		Example: `  coracle serve
  coracle validate --crds config/crd config/samples`,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return exitError{2, fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())}
	})
	root.AddCommand(newServeCommand(), newVersionCommand())
	for _, more := range commands {
		root.AddCommand(more())
	}
	return root
}

// An exitError ends the program with its code. With a nil error, all has been said already.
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
	if errors.As(err, &exit); exit.err != nil {
		line := strings.Join(strings.FieldsFunc(err.Error(), unicode.IsControl), " ")
		_, _ = fmt.Fprintln(w, "coracle:", strings.TrimPrefix(line, "apiserver: "))
	}
	return exit.code
}
