package main

import "github.com/spf13/pflag"

type authFlags struct{}

func (f *authFlags) bind(fs *pflag.FlagSet) {
	for _, name := range []string{"client-ca-file", "token-auth-file", "authorization-mode", "service-account-issuer", "service-account-key-file", "service-account-signing-key-file"} {
		fs.String(name, "", "")
	}
}

func (f *authFlags) apply(s *setup) error { return nil }

func trustOwnCA(s *setup, id *identity) {}
