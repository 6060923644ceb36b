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
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// KeyResource is where a generated signing key rests in the store. It is not served, so it shows
// only in a backup. Being in the store, it outlasts a restart and is the same on every replica.
const KeyResource = "signingkeys.coracle.internal"

// A keyring signs with one key, and verifies with it and others.
type keyring struct {
	signer jose.Signer
	public []jose.JSONWebKey
	stored *store.Entry // that holds the signing key; nil if the key is configured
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

func storedKeyName() storage.Key { return storage.Key{Resource: KeyResource, Name: "service-accounts"} }

// currentKeys returns the keyring if one has been made and its stored key has not been replaced since, as a restore does.
func (t *Tokens) currentKeys() *keyring {
	ring := t.ring.Load()
	if ring == nil || ring.stored != nil && ring.stored != t.store.Snapshot().Get(storedKeyName()) {
		return nil
	}
	return ring
}

// keys returns the server's keys, and generates the signing key if there is none.
func (t *Tokens) keys(ctx context.Context) (_ *keyring, err error) {
	if ring := t.currentKeys(); ring != nil {
		return ring, nil
	}
	private := t.SigningKey
	var stored *store.Entry
	if private == nil {
		if stored, err = t.ensureStoredKey(ctx); err != nil {
			return nil, err
		}
		if private, err = parseKey(stored.Data); err != nil {
			return nil, err
		}
	}
	ring, err := newKeyring(private, t.Keys)
	if err != nil {
		return nil, err
	}
	ring.stored = stored
	t.ring.Store(ring)
	return ring, nil
}

// ensureStoredKey returns the entry of the signing key, which it generates if there is none.
func (t *Tokens) ensureStoredKey(ctx context.Context) (*store.Entry, error) {
	key := storedKeyName()
	for {
		if stored := t.store.Snapshot().Get(key); stored != nil {
			return stored, nil
		}
		der, err := generateKey()
		if err != nil {
			return nil, err
		}
		object := kind.Object{"metadata": kind.Object{"name": key.Name}, "privateKey": base64.StdEncoding.EncodeToString(der)}
		if _, err := t.client.Create(ctx, control.RefTo(key), object); err != nil && !apierrors.IsAlreadyExists(err) {
			return nil, err
		}
	}
}

func parseKey(data []byte) (crypto.Signer, error) {
	object, _ := jsonx.DecodeObject(data)
	der, _ := base64.StdEncoding.DecodeString(jsonx.String(object, "privateKey"))
	private, _ := x509.ParsePKCS8PrivateKey(der)
	if signer, ok := private.(crypto.Signer); ok {
		return signer, nil
	}
	return nil, errors.New("the stored service account key is damaged")
}

func generateKey() ([]byte, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKCS8PrivateKey(private)
}

// keyKind is that of KeyResource. Its only version is not served.
func keyKind() kind.Kind {
	return kind.Kind{
		Group: "coracle.internal", Name: "SigningKey", Plural: "signingkeys", NoGeneration: true,
		Versions: []kind.Version{{Name: "v1", Unserved: true}},
	}
}
