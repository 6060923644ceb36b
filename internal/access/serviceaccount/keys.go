package serviceaccount

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/cryptosigner"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/follow"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// KeyResource is where a generated signing key rests in the store. No kind serves it, so it shows
// only in a backup. Being in the store, it outlasts a restart and is the same on every replica.
const KeyResource = "signingkeys.coracle.internal"

// A keyring signs with one key, and verifies with it and others.
type keyring struct {
	signer jose.Signer
	public []jose.JSONWebKey
}

func newKeyring(private crypto.Signer, others []crypto.PublicKey) (*keyring, error) {
	ring := &keyring{}
	for _, key := range append([]crypto.PublicKey{private.Public()}, others...) {
		public, err := webKey(key)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(ring.public, func(k jose.JSONWebKey) bool { return k.KeyID == public.KeyID }) {
			ring.public = append(ring.public, public)
		}
	}
	var err error
	ring.signer, err = jose.NewSigner(
		jose.SigningKey{Algorithm: jose.SignatureAlgorithm(ring.public[0].Algorithm), Key: cryptosigner.Opaque(private)},
		(&jose.SignerOptions{}).WithHeader("kid", ring.public[0].KeyID))
	return ring, err
}

// webKey names a key as the reference does, so that each server finds the other's.
func webKey(key crypto.PublicKey) (jose.JSONWebKey, error) {
	algorithm, err := algorithmOf(key)
	if err != nil {
		return jose.JSONWebKey{}, err
	}
	der, err := x509.MarshalPKIXPublicKey(key)
	sum := sha256.Sum256(der)
	return jose.JSONWebKey{Key: key, KeyID: base64.RawURLEncoding.EncodeToString(sum[:]), Algorithm: string(algorithm), Use: "sig"}, err
}

func algorithmOf(key crypto.PublicKey) (jose.SignatureAlgorithm, error) {
	switch key := key.(type) {
	case *rsa.PublicKey:
		return jose.RS256, nil
	case *ecdsa.PublicKey:
		switch key.Curve {
		case elliptic.P256():
			return jose.ES256, nil
		case elliptic.P384():
			return jose.ES384, nil
		case elliptic.P521():
			return jose.ES512, nil
		}
	}
	return "", fmt.Errorf("a service account key must be RSA, or ECDSA on P-256, P-384 or P-521, not %T", key)
}

// keys returns the server's keys, and generates the signing key if there is none.
func (t *Tokens) keys(ctx context.Context) (*keyring, error) {
	if ring := t.ring.Load(); ring != nil {
		return ring, nil
	}
	private, err := t.SigningKey, error(nil)
	if private == nil {
		if private, err = storedKey(ctx, t.store); err != nil {
			return nil, err
		}
	}
	ring, err := newKeyring(private, t.Keys)
	if err == nil {
		t.ring.Store(ring)
	}
	return ring, err
}

func storedKey(ctx context.Context, s *store.Store) (crypto.Signer, error) {
	key := storage.Key{Resource: KeyResource, Name: "service-accounts"}
	var data []byte
	err := follow.Write(ctx, s, key, func(old *store.Entry) (_ []byte, err error) {
		if old != nil {
			data = old.Data
		} else {
			data, err = generateKey(key)
		}
		return data, err
	})
	if err != nil {
		return nil, err
	}
	object, _ := jsonx.DecodeObject(data)
	der, _ := base64.StdEncoding.DecodeString(jsonx.String(object, "privateKey"))
	private, _ := x509.ParsePKCS8PrivateKey(der)
	if signer, ok := private.(crypto.Signer); ok {
		return signer, nil
	}
	return nil, errors.New("the stored service account key is damaged")
}

func generateKey(key storage.Key) ([]byte, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	return jsonx.AppendObject(nil, map[string]any{
		"apiVersion": "coracle.internal/v1", "kind": "SigningKey", "metadata": follow.Metadata(key),
		"privateKey": base64.StdEncoding.EncodeToString(der),
	}), err
}
