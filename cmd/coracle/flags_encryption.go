package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/encryptionconfig"
	"github.com/coracle-k8s/coracle/storage"
)

// encryptionFlags name the keys, for every command that opens data.
type encryptionFlags struct{ file string }

func (f *encryptionFlags) bind(fs *pflag.FlagSet) {
	fs.StringVar(&f.file, "encryption-provider-config", "", "EncryptionConfiguration with the keys that encrypt objects at rest")
}

func (f *encryptionFlags) apply(s *setup) (err error) {
	s.config.Encryption, err = f.cipher()
	return err
}

// cipher returns nil if no file is named.
func (f *encryptionFlags) cipher() (storage.Cipher, error) {
	if f.file == "" {
		return nil, nil
	}
	cipher, err := encryptionconfig.Read(f.file)
	if err != nil {
		return nil, fmt.Errorf("--encryption-provider-config: %w", err)
	}
	return cipher, nil
}
