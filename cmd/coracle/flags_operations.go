package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/pprof"
	"os"

	"github.com/spf13/pflag"
	"gopkg.in/natefinch/lumberjack.v2"
)

type operationFlags struct {
	profiling  bool
	policyFile string
	log        lumberjack.Logger
}

func (f *operationFlags) bind(fs *pflag.FlagSet) {
	fs.BoolVar(&f.profiling, "profiling", true, "serve /debug/pprof to users who are authorized for it")
	fs.StringVar(&f.policyFile, "audit-policy-file", "", "audit.k8s.io/v1 Policy that says which requests are logged")
	fs.StringVar(&f.log.Filename, "audit-log-path", "", "file of the audit log, or - for standard output")
	fs.IntVar(&f.log.MaxSize, "audit-log-maxsize", 100, "megabytes at which the audit log is rotated")
	fs.IntVar(&f.log.MaxBackups, "audit-log-maxbackup", 0, "rotated audit logs to keep; 0 keeps all")
	fs.IntVar(&f.log.MaxAge, "audit-log-maxage", 0, "days to keep a rotated audit log; 0 is for ever")
}

func (f *operationFlags) apply(s *setup) (err error) {
	if f.profiling {
		s.config.Paths["/debug/pprof"] = http.HandlerFunc(serveProfile)
	}
	switch {
	case f.policyFile == "" && f.log.Filename == "":
		return nil
	case f.policyFile == "" || f.log.Filename == "":
		return errors.New("--audit-policy-file and --audit-log-path go together")
	}
	audit := &s.config.Audit
	if audit.Policy, err = os.ReadFile(f.policyFile); err != nil {
		return fmt.Errorf("--audit-policy-file: %w", err)
	}
	audit.PolicyName, audit.Log = f.policyFile, os.Stdout
	if f.log.Filename == "-" {
		return nil
	}
	audit.Log, s.cleanups = &f.log, append(s.cleanups, f.log.Close)
	if _, err := f.log.Write(nil); err != nil { // opens the file
		return fmt.Errorf("--audit-log-path: %w", err)
	}
	return nil
}

// serveProfile leaves out the command line, which may name secrets.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/debug/pprof":
		http.Redirect(w, r, "/debug/pprof/", http.StatusFound)
	case "/debug/pprof/profile":
		pprof.Profile(w, r)
	case "/debug/pprof/symbol":
		pprof.Symbol(w, r)
	case "/debug/pprof/trace":
		pprof.Trace(w, r)
	default:
		pprof.Index(w, r)
	}
}
