package main

import "github.com/spf13/pflag"

type operationFlags struct{}

func (f *operationFlags) bind(fs *pflag.FlagSet) {}

func (f *operationFlags) apply(s *setup) error { return nil }
