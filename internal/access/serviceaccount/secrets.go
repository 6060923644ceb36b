package serviceaccount

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/go-jose/go-jose/v4/jwt"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/follow"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	secretType     = "kubernetes.io/service-account-token"
	nameAnnotation = "kubernetes.io/service-account.name"
	uidAnnotation  = "kubernetes.io/service-account.uid"
)

// RunSecrets fills in the Secrets that ask for a token, and deletes them after their accounts, until ctx ends.
// A Secret whose account has never existed waits for it, so that the two can be applied in either order.
func (t *Tokens) RunSecrets(ctx context.Context, client admission.Client) {
	c := &secrets{Tokens: t, client: client, byAccount: map[storage.Key]map[string]bool{}}
	var accounts sync.WaitGroup
	defer accounts.Wait()
	followAccounts := sync.OnceFunc(func() {
		accounts.Go(func() { follow.Each(ctx, t.store, "serviceaccounts", c.accountChanged) })
	})
	follow.Each(ctx, t.store, "secrets", func(ctx context.Context, change store.Change) error {
		c.note(change.Before, false)
		if !c.note(change.After, true) {
			return nil
		}
		followAccounts() // most servers never have such a Secret
		return c.sync(ctx, change.After.Key)
	})
}

type secrets struct {
	*Tokens
	client admission.Client

	mu        sync.Mutex
	byAccount map[storage.Key]map[string]bool // the names of an account's Secrets
}

// tokenSecret decodes an entry and returns the key of its account, if it is a token Secret.
func tokenSecret(e *store.Entry) (secret map[string]any, account storage.Key) {
	// The type is the last field of a Secret.
	if e == nil || !bytes.HasSuffix(e.Data, []byte(`"type":"`+secretType+`"}`)) {
		return nil, account
	}
	secret = decode(e)
	return secret, storage.Key{Resource: "serviceaccounts", Namespace: e.Key.Namespace, Name: jsonx.String(secret, "metadata", "annotations", nameAnnotation)}
}

// note records that a Secret is there or gone, and reports whether it is a token Secret.
func (c *secrets) note(e *store.Entry, present bool) bool {
	secret, account := tokenSecret(e)
	if secret == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byAccount[account] == nil {
		c.byAccount[account] = map[string]bool{}
	}
	if present {
		c.byAccount[account][e.Key.Name] = true
	} else if delete(c.byAccount[account], e.Key.Name); len(c.byAccount[account]) == 0 {
		delete(c.byAccount, account)
	}
	return true
}

func (c *secrets) accountChanged(ctx context.Context, change store.Change) error {
	account := cmp.Or(change.After, change.Before).Key
	c.mu.Lock()
	names := slices.Collect(maps.Keys(c.byAccount[account]))
	c.mu.Unlock()
	var errs []error
	for _, name := range names {
		errs = append(errs, c.sync(ctx, storage.Key{Resource: "secrets", Namespace: account.Namespace, Name: name}))
	}
	return errors.Join(errs...)
}

func (c *secrets) sync(ctx context.Context, key storage.Key) error {
	snapshot, err := c.store.Sync(ctx)
	if err != nil {
		return err
	}
	entry := snapshot.Get(key)
	secret, accountKey := tokenSecret(entry)
	if secret == nil || entry.Terminating() {
		return nil
	}
	account, uid := snapshot.Get(accountKey), jsonx.String(secret, "metadata", "annotations", uidAnnotation)
	ref := admission.Ref{Version: "v1", Resource: "secrets", Namespace: key.Namespace, Name: key.Name}
	switch {
	case uid != "" && (account == nil || account.UID() != uid):
		err = c.client.Delete(ctx, ref, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{
			UID: new(types.UID(entry.UID())), ResourceVersion: new(strconv.FormatInt(entry.Revision, 10)),
		}})
	case account != nil && !c.filled(secret):
		_, err = c.client.Update(ctx, ref, func(latest map[string]any) error { return c.fill(ctx, latest, account) })
	}
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) { // it has changed, and will be seen again
		return nil
	}
	return err
}

// filled asks only that ca.crt be there: replicas with different CAs must not take turns at it.
func (c *secrets) filled(secret map[string]any) bool {
	has := func(name string) bool { return jsonx.String(secret, "data", name) != "" }
	return has("token") && has("namespace") && (has("ca.crt") || len(c.RootCA) == 0)
}

func (c *secrets) fill(ctx context.Context, secret map[string]any, account *store.Entry) error {
	key, annotations := account.Key, jsonx.Map(secret, "metadata", "annotations")
	if secret["type"] != secretType || annotations[nameAnnotation] != key.Name {
		return nil
	}
	annotations[uidAnnotation] = account.UID()
	set := func(name string, value []byte) {
		if len(value) > 0 && jsonx.String(secret, "data", name) == "" {
			jsonx.Set(secret, base64.StdEncoding.EncodeToString(value), "data", name)
		}
	}
	token, err := c.sign(ctx, &claims{
		Claims:    jwt.Claims{Issuer: secretIssuer, Subject: authn.ServiceAccountName(key.Namespace, key.Name)},
		Namespace: key.Namespace, AccountName: key.Name, AccountUID: account.UID(), SecretName: jsonx.String(secret, "metadata", "name"),
	})
	set("token", []byte(token))
	set("namespace", []byte(key.Namespace))
	set("ca.crt", c.RootCA)
	return err
}
