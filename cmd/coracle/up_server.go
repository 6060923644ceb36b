package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/contexts"
)

// stopPath ends a local cluster's server at an administrator's POST. No process id is
// kept, because one that has gone stale would lead a signal to another program.
const stopPath = "/coracle/stop"

// stopTimeout is how long a server may take to end.
const stopTimeout = 2 * time.Minute

// newBackgroundCommand is serve as "coracle up" runs it.
func newBackgroundCommand() *cobra.Command {
	f := &serveFlags{}
	cmd := &cobra.Command{
		Use: "background", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			f.paths = map[string]http.Handler{stopPath: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodPost {
					http.Error(w, "only POST stops the server", http.StatusMethodNotAllowed)
					return
				}
				stop()
			})}
			return serve(ctx, f, cmd)
		},
	}
	f.bindAll(cmd)
	return cmd
}

// checkBackgroundFlags refuses the flags of serve with which down, reset or a later start would not work.
func checkBackgroundFlags(args []string) error {
	flags := newBackgroundCommand().Flags()
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w (see 'coracle serve --help')", err)
	}
	for _, name := range []string{"data-dir", "emulated-version", "etcd-servers", "nodes"} {
		if flags.Changed(name) {
			return fmt.Errorf("--%s cannot follow --: 'coracle up' decides it", name)
		}
	}
	if paths, _ := flags.GetStringArray("filename"); slices.Contains(paths, "-") {
		return errors.New("a server in the background has no standard input: use 'kubectl apply -f -' once it is up")
	}
	return nil
}

// start runs the server in the background, and returns once it serves.
func (c *localCluster) start(ctx context.Context) error {
	program, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(c.dir, 0o700)
	}
	if err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(c.dir, logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }() // the server has its own handle
	server := exec.Command(program, append([]string{
		"background", "--data-dir=" + c.dataDir(), "--secure-port=" + c.port(), "--nodes=" + strconv.Itoa(c.Nodes), "--allow-privileged",
		"--emulated-version=" + c.EmulatedVersion,
	}, c.Flags...)...)
	server.Dir, server.Stderr, server.SysProcAttr = c.dir, log, detached()
	if len(c.Flags) > 0 {
		server.Dir = c.Folder
	}
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return fmt.Errorf("starting the cluster %s: %w", c.name, err)
	}
	defer context.AfterFunc(ctx, func() { _ = server.Process.Kill() })() // it is this process's own child
	// The server prints once, when it is ready.
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		return fmt.Errorf("the cluster %s did not start: %s", c.name, lastLine(log.Name(), server.Wait()))
	}
	return c.save()
}

// startAgain is start for a cluster whose contexts are in place. It renews them if the port has changed.
func (c *localCluster) startAgain(ctx context.Context) error {
	before := c.url()
	if err := c.start(ctx); err != nil || c.url() == before {
		return err
	}
	access, err := c.access()
	for path := range c.Kubeconfigs {
		if err == nil {
			_, err = contexts.Add(path, c.name, access)
		}
	}
	return err
}

// port returns that of the last start if it is free, and otherwise 0, for any.
func (c *localCluster) port() string {
	last, err := url.Parse(c.url())
	if err != nil || last.Port() == "" {
		return "0"
	}
	listener, err := net.Listen("tcp", last.Host)
	if err != nil || listener.Close() != nil {
		return "0"
	}
	return last.Port()
}

// lastLine returns what a server said last, or else how it ended.
func lastLine(log string, exit error) string {
	text, _ := os.ReadFile(log)
	text = bytes.TrimSpace(text)
	if line, ok := strings.CutPrefix(string(text[bytes.LastIndexByte(text, '\n')+1:]), "coracle: "); ok {
		return line
	}
	return fmt.Sprintf("%v; see %s", exit, log)
}

// stop asks the server to end, if it is running, and returns once it has.
func (c *localCluster) stop(ctx context.Context) error {
	if !c.running() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	err := c.askToStop(ctx)
	for err == nil && c.running() {
		time.Sleep(10 * time.Millisecond)
		err = ctx.Err()
	}
	if err != nil && c.running() {
		return fmt.Errorf("the cluster %s does not stop: %w; its log is %s", c.name, err, filepath.Join(c.dir, logFile))
	}
	return nil
}

func (c *localCluster) askToStop(ctx context.Context) error {
	client, server, err := connect(filepath.Join(c.dataDir(), kubeconfigFile))
	if err != nil {
		return err
	}
	defer client.CloseIdleConnections()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.JoinPath(stopPath).String(), nil)
	if err != nil {
		return err
	}
	answer, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }() // only the status counts
	if answer.StatusCode != http.StatusOK {
		return errors.New(errorMessage(answer))
	}
	return nil
}
