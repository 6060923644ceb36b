package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/cmd/coracle/internal/admissionconfig"
)

type admissionFlags struct {
	enable, disable []string
	configFile      string
}

func (f *admissionFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.enable, "enable-admission-plugins", nil, "admission plugins to run besides the default ones")
	fs.StringSliceVar(&f.disable, "disable-admission-plugins", nil, "default admission plugins to leave out")
	fs.StringVar(&f.configFile, "admission-control-config-file", "", "AdmissionConfiguration with the settings of plugins, and the credentials for admission webhooks")
}

func (f *admissionFlags) apply(s *setup) error {
	s.config.EnablePlugins, s.config.DisablePlugins = f.enable, f.disable
	config, err := admissionconfig.Load(f.configFile, f.enable)
	if err != nil {
		return fmt.Errorf("--admission-control-config-file: %w", err)
	}
	s.config.Parts = append(s.config.Parts, config.Parts...)
	if f.configFile == "" {
		return nil
	}
	s.config.WebhookCredentials = func(call apiserver.WebhookCall) (apiserver.Credentials, error) {
		users := config.Validating
		if call.Mutating {
			users = config.Mutating
		}
		credentials, err := users.Credentials(call.Target)
		return apiserver.Credentials(credentials), err
	}
	return nil
}
