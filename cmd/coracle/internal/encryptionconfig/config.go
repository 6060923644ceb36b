// Package encryptionconfig reads the EncryptionConfiguration of kube-apiserver's --encryption-provider-config.
//
// Coracle cannot read what kube-apiserver has stored, so it takes from a provider only its keys. Every
// provider then encrypts as package encryption does, which authenticates what aescbc would not.
package encryptionconfig

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/access/serviceaccount"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/encryption"
)

const wildcard = "*"

// Read returns the Cipher that a file describes.
func Read(path string) (storage.Cipher, error) {
	root, err := configfile.Read(path)
	if err != nil {
		return nil, err
	}
	root.Field("apiVersion").OneOf("apiserver.config.k8s.io/v1")
	root.Field("kind").OneOf("EncryptionConfiguration")
	keys := map[schema.GroupResource][]encryption.Key{}
	for _, rule := range atLeastOne(root.Only("apiVersion", "kind", "resources").Field("resources")) {
		providers := readProviders(rule.Only("resources", "providers").Field("providers"))
		for _, item := range atLeastOne(rule.Field("resources")) {
			name := readResource(item)
			for _, wider := range patternsFor(name) {
				if wider != name && keys[wider] != nil {
					item.Failf("%q has no effect after a wildcard that covers it: put it first", item.Text())
				}
			}
			keys[name] = append(keys[name], providers...)
		}
	}
	if root.Err() != nil {
		return nil, root.Err()
	}
	ciphers := byResource{}
	for name, ring := range keys {
		if ciphers[name], err = encryption.New(ring...); err != nil {
			return nil, err
		}
	}
	return ciphers, nil
}

func atLeastOne(list configfile.Node) []configfile.Node {
	items := list.Items()
	if len(items) == 0 {
		list.Failf("needs at least one item")
	}
	return items
}

// readResource refuses what could never match, since the objects that it means would be left unencrypted.
func readResource(item configfile.Node) schema.GroupResource {
	text := item.Required()
	name := schema.ParseGroupResource(text)
	malformed := func(part string) bool { return part != wildcard && len(objectmeta.Subdomain(part, false)) > 0 }
	switch {
	case text == wildcard:
		item.Failf(`write "*." for the core group, or "*.*" for every resource`)
	case malformed(name.Resource), name.Group != "" && malformed(name.Group), name.Group == wildcard && name.Resource != wildcard:
		item.Failf(`%q is not like secrets, deployments.apps, "*.apps" or "*.*", in lower case`, text)
	case name.Group == "events.k8s.io":
		item.Failf("the objects of events.k8s.io are stored as events: name that")
	case name.Group == "" && name.Resource != wildcard && !isCore(name.Resource):
		item.Failf("the core group has no resource %q: write the plural and the group, as in secrets or deployments.apps", text)
	}
	return name
}

func isCore(resource string) bool {
	scheme := runtime.NewScheme()
	_ = corev1.AddToScheme(scheme) // it never fails
	for gvk := range scheme.AllKnownTypes() {
		if plural, _ := meta.UnsafeGuessKindToResource(gvk); plural.Resource == resource {
			return true
		}
	}
	return false
}

func readProviders(list configfile.Node) (keys []encryption.Key) {
	for _, provider := range atLeastOne(list) {
		names := provider.Only("aesgcm", "aescbc", "secretbox", "identity").Keys()
		if len(names) != 1 {
			provider.Failf("must have exactly one of aesgcm, aescbc, secretbox and identity")
			continue
		}
		settings := provider.Field(names[0])
		if names[0] == "identity" {
			if len(settings.Keys()) > 0 {
				settings.Failf("has no fields: write {}")
			}
			keys = append(keys, encryption.Plaintext())
			continue
		}
		for _, key := range atLeastOne(settings.Only("keys").Field("keys")) {
			keys = append(keys, readKey(key.Only("name", "secret"), names[0]))
		}
	}
	return keys
}

func readKey(key configfile.Node, provider string) encryption.Key {
	name := key.Field("name").Required()
	if strings.Contains(name, ":") {
		key.Field("name").Failf("must have no colon")
	}
	secret, err := base64.StdEncoding.DecodeString(key.Field("secret").Required())
	switch {
	case err != nil:
		key.Field("secret").Failf("is not base64: make one with 'head -c 32 /dev/urandom | base64'")
	case provider == "secretbox" && len(secret) != 32:
		key.Field("secret").Failf("has %d bytes, and must have 32", len(secret))
	case !slices.Contains([]int{16, 24, 32}, len(secret)):
		key.Field("secret").Failf("has %d bytes, and must have 16, 24 or 32", len(secret))
	}
	return encryption.Key{Name: name, Secret: secret}
}

// patternsFor returns the names that cover a resource, from the narrowest.
func patternsFor(name schema.GroupResource) [3]schema.GroupResource {
	return [...]schema.GroupResource{name, {Group: name.Group, Resource: wildcard}, {Group: wildcard, Resource: wildcard}}
}

// byResource has a Cipher for each resource or wildcard that the file names. It leaves the others unencrypted.
type byResource map[schema.GroupResource]storage.Cipher

func (b byResource) cipherOf(key storage.Key) storage.Cipher {
	if key.Resource == serviceaccount.KeyResource { // nobody would think of naming it, and it is the greatest secret
		key.Resource = "secrets"
	}
	for _, name := range patternsFor(schema.ParseGroupResource(key.Resource)) {
		if cipher := b[name]; cipher != nil {
			return cipher
		}
	}
	return nil
}

func (b byResource) Encrypt(key storage.Key, object []byte) ([]byte, error) {
	if cipher := b.cipherOf(key); cipher != nil {
		return cipher.Encrypt(key, object)
	}
	return object, nil
}

func (b byResource) Decrypt(key storage.Key, value []byte) (object []byte, stale bool, err error) {
	if cipher := b.cipherOf(key); cipher != nil {
		return cipher.Decrypt(key, value)
	}
	if record.Encrypted(value) {
		return nil, false, errors.New("it is encrypted, and the configuration has no keys for its resource")
	}
	return value, false, nil
}
