package main

import "github.com/spf13/pflag"

type admissionFlags struct {
	enable, disable []string
}

func (f *admissionFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.enable, "enable-admission-plugins", nil, "admission plugins to run besides the default ones")
	fs.StringSliceVar(&f.disable, "disable-admission-plugins", nil, "default admission plugins to leave out")
}

func (f *admissionFlags) apply(s *setup) error {
	s.config.EnablePlugins, s.config.DisablePlugins = f.enable, f.disable
	return nil
}
