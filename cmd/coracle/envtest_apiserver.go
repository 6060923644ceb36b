package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

const (
	controllersVariable = "CORACLE_CONTROLLERS"
	ignoreVariable      = "CORACLE_IGNORE_FLAGS"

	standInEnvironment = `  ` + controllersVariable + `   controllers to run, as for serve's --controllers: * is all; by default none
  ` + ignoreVariable + `  names of flags to drop, for a suite that sets one which Coracle refuses`
)

// standInFlags are serve's, and the others that kube-apiserver is given under envtest.
type standInFlags struct {
	serveFlags
	certDir string
}

func newAPIServerStandIn() *cobra.Command {
	f := &standInFlags{}
	cmd := &cobra.Command{
		Use: apiserverName + " --etcd-servers=URL",
		Long: `This is Coracle, standing in for kube-apiserver under envtest. If --etcd-servers names the
stand-in for etcd, the objects are kept in memory. It ends when its parent process does.

Environment:
` + standInEnvironment,
		Example:       `  KUBEBUILDER_ASSETS=$(coracle envtest bin/envtest) go test ./...`,
		SilenceErrors: true, SilenceUsage: true,
		DisableFlagParsing: true, // run parses them, after dropping those in ignoreVariable
		RunE:               f.run,
	}
	f.bindAll(cmd)
	f.bindMore(cmd.Flags())
	return cmd
}

func (f *standInFlags) bindMore(flags *pflag.FlagSet) {
	flags.StringVar(&f.certDir, "cert-dir", "", "folder of apiserver.crt and apiserver.key")
	flags.BoolVar(&f.operations.log.Compress, "audit-log-compress", false, "compress rotated audit logs")
	flags.Bool("version", false, "print the version")
	for _, name := range []string{"data-dir", "in-memory", "from-backup"} {
		flag := flags.Lookup(name)
		flag.Value, flag.Hidden = checkedFlag(func(string) error { return errors.New("that is a flag of coracle serve") }), true
	}
	flags.Lookup("controllers").DefValue = "[-*]"
	bindReferenceFlags(flags)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
}

func (f *standInFlags) run(cmd *cobra.Command, args []string) error {
	ctx, cancel := untilOrphaned(cmd.Context())
	defer cancel()
	flags := cmd.Flags()
	if err := flags.Parse(dropFlags(args, commaList(os.Getenv(ignoreVariable)))); err != nil {
		return exitError{2, fmt.Errorf("%w (to run without a flag, name it in %s)", err, ignoreVariable)}
	}
	if help, _ := flags.GetBool("help"); help {
		return cmd.Help()
	}
	if !flags.Changed("emulated-version") {
		pinned, err := pinnedRelease()
		if err != nil {
			return err
		}
		f.apis.emulated = pinned
	}
	if version, _ := flags.GetBool("version"); version {
		emulated, err := parseEmulatedVersion(f.apis.emulated)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Kubernetes "+emulated.GitVersion())
		}
		return err
	}
	if flags.NArg() > 0 {
		return exitError{2, fmt.Errorf("%s takes no arguments, but was given %q", apiserverName, flags.Args())}
	}
	if !flags.Changed("controllers") {
		f.controllers = commaList(os.Getenv(controllersVariable))
	}
	f.noDataDir = true
	f.dropFlagsWithNoEffect()
	if err := f.chooseStorage(ctx); err != nil {
		return err
	}
	if err := f.useCertDir(); err != nil {
		return fmt.Errorf("--cert-dir: %w", err)
	}
	return serve(ctx, &f.serveFlags, cmd)
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// dropFlags removes the named flags, each with its value.
func dropFlags(args, names []string) (kept []string) {
	dropping := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			dropping = slices.ContainsFunc(names, func(n string) bool { return strings.TrimLeft(n, "-") == name })
		}
		if !dropping {
			kept = append(kept, arg)
		}
	}
	return kept
}

func (f *standInFlags) chooseStorage(ctx context.Context) error {
	if len(f.etcd.servers) == 0 {
		return errors.New("--etcd-servers must be given; outside envtest, use coracle serve")
	}
	if isStandIn(ctx, f.etcd.servers[0]) {
		f.inMemory, f.etcd = true, etcdFlags{}
		f.etcd.bind(pflag.NewFlagSet("", pflag.ContinueOnError)) // back to the defaults
	}
	return nil
}

// useCertDir finds the serving pair. Like kube-apiserver, it makes one where the folder has neither file.
func (f *standInFlags) useCertDir() error {
	if f.certDir == "" || f.certFile != "" || f.keyFile != "" {
		return nil
	}
	f.certFile, f.keyFile = filepath.Join(f.certDir, "apiserver.crt"), filepath.Join(f.certDir, "apiserver.key")
	for _, path := range []string{f.certFile, f.keyFile} {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	pair, err := pki.Serving(nil, ownNames(f.bindAddress)...)
	if err != nil {
		return err
	}
	key, err := pki.KeyPEM(pair)
	if err != nil {
		return err
	}
	if err := makePrivateDir(f.certDir, filepath.Base(f.certFile), filepath.Base(f.keyFile)); err != nil {
		return err
	}
	return errors.Join(newfile.Replace(f.keyFile, key), newfile.Replace(f.certFile, pki.CertificatePEM(pair)))
}
