package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/storage/etcd"
)

// etcdFlags are those of serve.
type etcdFlags struct {
	etcdClientFlags
	compactionInterval time.Duration
}

func (f *etcdFlags) bind(fs *pflag.FlagSet) {
	f.etcdClientFlags.bind(fs)
	fs.DurationVar(&f.compactionInterval, "etcd-compaction-interval", 5*time.Minute, "how often to compact etcd's history; 0 is never")
}

func (f *etcdFlags) apply(s *setup) error {
	security, err := f.security()
	if err != nil || len(f.servers) == 0 {
		return err
	}
	config := etcd.Config{Endpoints: f.servers, Prefix: f.prefix, TLS: security, Dial: s.dialEtcd, CompactionInterval: f.compactionInterval}
	if f.compactionInterval < 0 {
		return errors.New("--etcd-compaction-interval must not be negative")
	} else if f.compactionInterval == 0 {
		config.CompactionInterval = -1
	}
	s.config.Storage, err = etcd.Open(config)
	return err
}

// etcdClientFlags say how to reach etcd, for serve, backup and restore.
type etcdClientFlags struct {
	servers                           []string
	prefix, caFile, certFile, keyFile string
}

func (f *etcdClientFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.servers, "etcd-servers", nil, "URLs of etcd's members, if the objects are in etcd and not in the data folder")
	fs.StringVar(&f.prefix, "etcd-prefix", etcdspace.DefaultPrefix, "what comes before every key in etcd")
	fs.StringVar(&f.caFile, "etcd-cafile", "", "certificate authorities of etcd; by default the system's")
	fs.StringVar(&f.certFile, "etcd-certfile", "", "client certificate for etcd")
	fs.StringVar(&f.keyFile, "etcd-keyfile", "", "private key of --etcd-certfile")
}

// security checks the flags and reads their files. It returns nil if there are none.
func (f *etcdClientFlags) security() (*tls.Config, error) {
	hasFiles := f.caFile != "" || f.certFile != "" || f.keyFile != ""
	switch {
	case len(f.servers) == 0 && (hasFiles || f.prefix != etcdspace.DefaultPrefix):
		return nil, errors.New("--etcd-prefix, --etcd-cafile, --etcd-certfile and --etcd-keyfile need --etcd-servers")
	case (f.certFile == "") != (f.keyFile == ""):
		return nil, errors.New("--etcd-certfile and --etcd-keyfile go together")
	case !hasFiles:
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if f.caFile != "" {
		authorities, err := configfile.ReadText(f.caFile)
		if err != nil {
			return nil, fmt.Errorf("--etcd-cafile: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("--etcd-cafile: %s holds no PEM certificate", f.caFile)
		}
	}
	if f.certFile != "" {
		certificate, err := configfile.ReadKeyPair(f.certFile, f.keyFile)
		if err != nil {
			return nil, fmt.Errorf("--etcd-certfile %s with --etcd-keyfile %s: %w", f.certFile, f.keyFile, err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

// dial returns nil if no etcd is named.
func (f *etcdClientFlags) dial() (*etcdspace.Space, error) {
	security, err := f.security()
	if err != nil || len(f.servers) == 0 {
		return nil, err
	}
	space, err := etcdspace.Dial(f.servers, f.prefix, security)
	if err != nil {
		return nil, fmt.Errorf("--etcd-servers: %w", err)
	}
	return space, nil
}
