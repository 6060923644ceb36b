package main

import "github.com/spf13/pflag"

type workloadFlags struct{}

func (f *workloadFlags) bind(fs *pflag.FlagSet) {
	fs.String("service-cluster-ip-range", "", "")
}

func (f *workloadFlags) apply(s *setup) error { return nil }
