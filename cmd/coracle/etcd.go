package main

import "github.com/spf13/pflag"

type etcdFlags struct{}

func (f *etcdFlags) bind(fs *pflag.FlagSet) {}

func (f *etcdFlags) apply(s *setup) error { return nil }
