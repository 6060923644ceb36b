package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/contexts"
)

// newClusterCommand completes a command that works on one local cluster.
func newClusterCommand(cmd *cobra.Command, run func(ctx context.Context, c *localCluster, out io.Writer) error) *cobra.Command {
	name := cmd.Flags().String("name", "dev", "name of the cluster, and of its context")
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, unlock, err := lockCluster(*name)
		if err != nil {
			return err
		}
		defer unlock()
		return run(cmd.Context(), c, cmd.OutOrStdout())
	}
	return cmd
}

func newUpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "up [-- FLAGS OF SERVE]",
		Short: "Start a cluster with nodes in the background, and point kubectl at it",
		Long: `Start a cluster with simulated nodes in the background, add its context to your
kubeconfig, and make that the current one. The cluster keeps its objects, its port,
its release and its flags from one start to the next. If it is running, it is left as it is.`,
		Example: `  coracle up
  coracle up --name big --nodes 100
  coracle up -- -f config/crd --watch`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return exitError{2, fmt.Errorf("unexpected argument %q: name a cluster with --name, and put flags of serve after --", args[0])}
			}
			return nil
		},
	}
	nodes := cmd.Flags().Int("nodes", 3, "number of nodes")
	var version string
	bindEmulatedVersion(cmd.Flags(), &version)
	return newClusterCommand(cmd, func(ctx context.Context, c *localCluster, out io.Writer) error {
		wanted := c.settings
		if cmd.Flags().Changed("emulated-version") || !c.exists() {
			emulated, err := parseEmulatedVersion(version)
			if err != nil {
				return exitError{2, err}
			}
			wanted.EmulatedVersion = emulated.String()
		}
		if cmd.Flags().Changed("nodes") || !c.exists() {
			wanted.Nodes = *nodes
		}
		if cmd.ArgsLenAtDash() == 0 {
			wanted.Flags = cmd.Flags().Args()
			wanted.Folder, _ = os.Getwd() // without one, only absolute paths work
		}
		if err := checkBackgroundFlags(wanted.Flags); err != nil {
			return exitError{2, err}
		}
		if c.running() && (wanted.Nodes != c.Nodes || wanted.EmulatedVersion != c.EmulatedVersion || !slices.Equal(wanted.Flags, c.Flags)) {
			return fmt.Errorf("the cluster %s is running with other flags: run 'coracle down --name %[1]s' first", c.name)
		}
		c.settings = wanted
		return c.up(ctx, out)
	})
}

// up starts the server unless it is running, and adds the context.
func (c *localCluster) up(ctx context.Context, out io.Writer) error {
	path, err := contexts.FileFor(c.name)
	if err != nil {
		return err
	}
	if !c.running() {
		if err := c.start(ctx); err != nil {
			return err
		}
	}
	access, err := c.access()
	if err != nil {
		return err
	}
	previous, err := contexts.Add(path, c.name, access)
	if err != nil {
		return fmt.Errorf("the cluster %s is running, but has no context: %w", c.name, err)
	}
	if c.Kubeconfigs == nil {
		c.Kubeconfigs = map[string]string{}
	}
	if previous == c.name {
		previous = c.Kubeconfigs[path]
	}
	c.Kubeconfigs[path] = previous
	if err := c.save(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The cluster %s is up on %s, and is the current context in %s. Try:\n  kubectl get nodes\n", c.name, access.Host, singleLine(path))
	return err
}

func newDownCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "down",
		Short: "Stop a cluster, and remove its context",
		Long: `Stop a cluster and remove its context from your kubeconfig. The context that was current
before 'coracle up' is so again. The objects stay for the next 'coracle up'.`,
	}
	remove := cmd.Flags().Bool("delete", false, "delete the cluster with its objects and its CA")
	return newClusterCommand(cmd, func(ctx context.Context, c *localCluster, out io.Writer) error {
		if !c.exists() {
			_, err := fmt.Fprintf(out, "There is no cluster %s.\n", c.name)
			return err
		}
		if err := c.stop(ctx); err != nil {
			return err
		}
		said, err := c.removeContexts()
		if err != nil {
			return err
		}
		state := "down"
		if *remove {
			state, err = "deleted", os.RemoveAll(c.dir)
		} else {
			err = c.save()
		}
		if err == nil {
			_, err = fmt.Fprintf(out, "The cluster %s is %s.%s\n", c.name, state, said)
		}
		return err
	})
}

// removeContexts returns a sentence for the user if another context has become the current one.
func (c *localCluster) removeContexts() (said string, err error) {
	for path, previous := range c.Kubeconfigs {
		if !contexts.Exists(path, previous) {
			previous = ""
		}
		wasCurrent, err := contexts.Remove(path, c.name, previous)
		if err != nil {
			return "", fmt.Errorf("the cluster %s is down, but its context stays: %w", c.name, err)
		}
		if wasCurrent && previous != "" {
			said = fmt.Sprintf(" The current context is %q again.", previous)
		}
	}
	c.Kubeconfigs = nil
	return said, nil
}

func newResetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset",
		Short: "Delete all objects of a cluster",
		Long:  "Delete all objects of a cluster. One that is running starts again as new, on the same port and with the same CA.",
	}
	return newClusterCommand(cmd, func(ctx context.Context, c *localCluster, out io.Writer) error {
		if !c.exists() {
			return fmt.Errorf("there is no cluster %s: see 'coracle list'", c.name)
		}
		wasRunning := c.running()
		if err := c.stop(ctx); err != nil {
			return err
		}
		if err := os.Remove(filepath.Join(c.dataDir(), databaseFile)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if wasRunning {
			if err := c.startAgain(ctx); err != nil {
				return err
			}
		}
		_, err := fmt.Fprintf(out, "The cluster %s is as new.\n", c.name)
		return err
	})
}

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the clusters that 'coracle up' has made", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			clusters, err := allClusters()
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
			_, _ = fmt.Fprintln(table, "NAME\tSTATE\tNODES\tSERVER\tFOLDER") // Flush reports a failure
			for _, c := range clusters {
				state := "down"
				if c.running() {
					state = "up"
				}
				_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", c.name, state, c.Nodes, c.url(), singleLine(c.dir))
			}
			return table.Flush()
		},
	}
}
