package main

import "github.com/spf13/pflag"

type crdFlags struct{}

func (f *crdFlags) bind(fs *pflag.FlagSet) {}

func (f *crdFlags) apply(s *setup) error { return nil }
