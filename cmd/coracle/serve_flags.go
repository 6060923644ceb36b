package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/apiserver"
)

// A flagGroup is the flags about one subject.
type flagGroup interface {
	bind(fs *pflag.FlagSet)
	apply(s *setup) error
}

type titledGroup struct {
	title string
	flagGroup
}

// serveFlags are the general flags of serve, and the other groups.
type serveFlags struct {
	dataDir, bindAddress string
	port                 uint16
	inMemory             bool
	fromBackup           string
	manifests            []string
	watch                bool
	certNames            []string
	certFile, keyFile    string
	verbosity            int
	controllers          []string
	limits               apiserver.Limits
	// noDataDir is set under envtest, which makes its own credentials. The CA stays in memory, and no kubeconfig is written.
	noDataDir bool
	// paths are served besides the server's own.
	paths map[string]http.Handler

	auth        authFlags
	admission   admissionFlags
	apis        apiFlags
	crds        crdFlags
	aggregation aggregationFlags
	workloads   workloadFlags
	operations  operationFlags
	encryption  encryptionFlags
	etcd        etcdFlags
}

// groups are in the order in which they are applied. The one that opens storage is last.
func (f *serveFlags) groups() []titledGroup {
	return []titledGroup{
		{"General", f}, {"API", &f.apis}, {"Access", &f.auth}, {"Admission", &f.admission}, {"Definitions and webhooks", &f.crds},
		{"Aggregation", &f.aggregation}, {"Workloads", &f.workloads}, {"Operations", &f.operations}, {"Encryption", &f.encryption}, {"etcd", &f.etcd},
	}
}

// secretFiles are the keys and tokens that the flags name. Some paths are empty.
func (f *serveFlags) secretFiles() []string {
	return append([]string{
		f.keyFile, f.etcd.keyFile, f.aggregation.keyFile, f.auth.signingKey, f.auth.tokenFile, f.auth.serviceAccounts.signingKeyFile,
		f.encryption.file,
	}, f.auth.serviceAccounts.keyFiles...)
}

// bindAll gives a command every flag, and a help text that lists them by group.
func (f *serveFlags) bindAll(cmd *cobra.Command) {
	sets := make([]*pflag.FlagSet, len(f.groups()))
	for i, group := range f.groups() {
		sets[i] = pflag.NewFlagSet(group.title, pflag.ContinueOnError)
		group.bind(sets[i])
		cmd.Flags().AddFlagSet(sets[i])
	}
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		var text strings.Builder
		fmt.Fprintf(&text, "Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		for _, set := range sets {
			fmt.Fprintf(&text, "\n%s flags:\n%s", set.Name(), set.FlagUsagesWrapped(140))
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), text.String())
		return err
	})
}

func (f *serveFlags) bind(fs *pflag.FlagSet) {
	fs.StringVar(&f.dataDir, "data-dir", defaultDataDir, "folder for the database, the CA and the kubeconfig")
	fs.BoolVar(&f.inMemory, "in-memory", false, "keep no objects when the server ends")
	fs.StringVar(&f.fromBackup, "from-backup", "", "serve the objects of a backup from memory, and leave the file as it is")
	fs.StringArrayVarP(&f.manifests, "filename", "f", nil, "file or folder of manifests to apply before serving, or - for standard input; may be repeated")
	fs.BoolVar(&f.watch, "watch", false, "apply the manifests again when a file changes")
	fs.StringSliceVar(&f.certNames, "tls-san", nil, "further host names or IP addresses for the generated serving certificate")
	fs.StringVar(&f.bindAddress, "bind-address", "127.0.0.1", "IP address to listen on")
	fs.Uint16Var(&f.port, "secure-port", 6443, "port to listen on; 0 picks a free one")
	fs.StringVar(&f.certFile, "tls-cert-file", "", "serving certificate and its chain; by default the data folder's CA makes one")
	fs.StringVar(&f.keyFile, "tls-private-key-file", "", "private key of --tls-cert-file")
	fs.StringSliceVar(&f.controllers, "controllers", []string{"*"}, "controllers to run: * is all, -NAME leaves one out, -* runs none")
	fs.IntVarP(&f.verbosity, "v", "v", 0, "from 4 up, also log what RBAC does not allow, and what clients do wrong on the wire")
	fs.IntVar(&f.limits.Reads, "max-requests-inflight", 400, "seats for the priority levels to share; with 0, reads need none")
	fs.IntVar(&f.limits.Writes, "max-mutating-requests-inflight", 200, "more seats for them to share; with 0, writes need none")
	fs.IntVar(&f.limits.Watches, "max-watches", 10000, "open watches before 429; 0 is no limit")
	fs.DurationVar(&f.limits.RequestTimeout, "request-timeout", time.Minute, "longest time for any request but a watch")
	fs.Duration("livez-grace-period", 0, "has nothing to do: the server takes no request before its start is complete")
	fs.DurationVar(&f.limits.ShutdownDelay, "shutdown-delay-duration", 0, "time to go on serving, with /readyz failing, after SIGTERM")
}

func (f *serveFlags) apply(s *setup) error {
	switch {
	case net.ParseIP(f.bindAddress) == nil:
		return fmt.Errorf("--bind-address: %q is not an IP address", f.bindAddress)
	case (f.certFile == "") != (f.keyFile == ""):
		return errors.New("--tls-cert-file and --tls-private-key-file go together")
	case f.certFile != "" && len(f.certNames) > 0:
		return errors.New("--tls-san adds to the generated certificate, so it excludes --tls-cert-file")
	case f.watch && !slices.ContainsFunc(f.manifests, func(path string) bool { return path != "-" }):
		return errors.New("--watch needs a file or a folder: name one with -f")
	case f.limits.RequestTimeout <= 0:
		return errors.New("--request-timeout must be above zero")
	}
	for i, name := range f.certNames {
		name = strings.ToLower(strings.TrimSpace(name))
		if net.ParseIP(name) == nil && validation.IsDNS1123Subdomain(strings.TrimPrefix(name, "*.")) != nil {
			return fmt.Errorf("--tls-san: %q is neither a host name nor an IP address", f.certNames[i])
		}
		f.certNames[i] = name
	}
	s.config.Parts = append(s.config.Parts, controllerParts()...)
	s.config.Controllers, s.config.Limits = f.controllers, f.limits
	if len(f.controllers) == 0 {
		s.config.Controllers = []string{"-*"}
	}
	for _, count := range []*int{&s.config.Limits.Reads, &s.config.Limits.Writes, &s.config.Limits.Watches} {
		if *count == 0 {
			*count = -1
		}
	}
	return nil
}

func (f *serveFlags) logLevel() slog.Level {
	if f.verbosity >= 4 {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}
