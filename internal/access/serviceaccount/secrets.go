package serviceaccount

import (
	"bytes"
	"context"
	"encoding/base64"
	"slices"

	"github.com/go-jose/go-jose/v4/jwt"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	secretType     = "kubernetes.io/service-account-token"
	nameAnnotation = "kubernetes.io/service-account.name"
	uidAnnotation  = "kubernetes.io/service-account.uid"
)

// secrets is the controller that fills in the Secrets that ask for a token, and deletes them after their accounts.
// It takes a deleted one off its account's list of secrets.
// A Secret whose account has never existed waits for it, so that the two can be applied in either order.
type secrets struct {
	*Tokens
	env control.Env
	// byAccount has the keys of each account's Secrets.
	byAccount map[storage.Key]map[storage.Key]bool
	// deleted has, for each account, the Secrets that have gone and that it may still list.
	deleted map[storage.Key][]deletedSecret
}

// A deletedSecret has the UID of its account, if it was ever filled in.
type deletedSecret struct{ name, accountUID string }

// tokenSecret decodes an entry and returns the key of its account, if it is a token Secret.
func tokenSecret(e *store.Entry) (secret map[string]any, account storage.Key) {
	// The type is the last field of a Secret.
	if e == nil || !bytes.HasSuffix(bytes.TrimSpace(e.Data), []byte(`"type":"`+secretType+`"}`)) {
		return nil, account
	}
	secret = decode(e)
	return secret, storage.Key{Resource: "serviceaccounts", Namespace: e.Key.Namespace, Name: jsonx.String(secret, "metadata", "annotations", nameAnnotation)}
}

func (c *secrets) Reset(s *store.Snapshot, q *control.Queue) {
	c.byAccount, c.deleted = map[storage.Key]map[storage.Key]bool{}, map[storage.Key][]deletedSecret{}
	for e := range s.Range("secrets", "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *secrets) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == "serviceaccounts" {
		for secret := range c.byAccount[key] {
			q.Add(secret)
		}
		if c.deleted[key] != nil {
			q.Add(key)
		}
		return
	}
	if secret, account := tokenSecret(change.Before); secret != nil {
		delete(c.byAccount[account], key)
		if len(c.byAccount[account]) == 0 {
			delete(c.byAccount, account)
		}
		if change.After == nil {
			c.deleted[account] = append(c.deleted[account], deletedSecret{key.Name, jsonx.String(secret, "metadata", "annotations", uidAnnotation)})
			q.Add(account)
		}
	}
	if secret, account := tokenSecret(change.After); secret != nil {
		if c.byAccount[account] == nil {
			c.byAccount[account] = map[storage.Key]bool{}
		}
		c.byAccount[account][key] = true
		q.Follow("serviceaccounts") // most servers never have such a Secret
		q.Add(key)
	}
}

func (c *secrets) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	if key.Resource == "serviceaccounts" {
		return c.unlist(s, key)
	}
	return func(ctx context.Context) error {
		// The account may have been made on another replica a moment ago.
		snapshot, err := c.env.Store.Sync(ctx)
		if err != nil {
			return err
		}
		entry := snapshot.Get(key)
		secret, accountKey := tokenSecret(entry)
		if secret == nil || entry.Terminating() {
			return nil
		}
		account, uid := snapshot.Get(accountKey), jsonx.String(secret, "metadata", "annotations", uidAnnotation)
		switch {
		case uid != "" && (account == nil || account.UID() != uid):
			err = c.env.Delete(entry, metav1.DeletePropagationBackground)(ctx)
		case account != nil && !c.filled(secret):
			_, err = c.env.Client.Update(ctx, control.RefTo(key), func(latest map[string]any) error { return c.fill(ctx, latest, account) })
		}
		return err
	}
}

// unlist returns the write that takes an account's deleted Secrets off its list, and forgets them if none is needed.
func (c *secrets) unlist(s *store.Snapshot, key storage.Key) control.Action {
	if account := s.Get(key); account != nil {
		listed := jsonx.List(decode(account), "secrets")
		kept := slices.DeleteFunc(slices.Clone(listed), func(item any) bool {
			reference, _ := item.(map[string]any)
			return slices.ContainsFunc(c.deleted[key], func(d deletedSecret) bool {
				return reference["name"] == d.name && (d.accountUID == "" || d.accountUID == account.UID())
			})
		})
		if len(kept) < len(listed) {
			return c.env.Edit(account, func(object map[string]any) { object["secrets"] = kept })
		}
	}
	delete(c.deleted, key)
	return nil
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
		Claims:    jwt.Claims{Issuer: secretIssuer, Subject: accountuser.Name(key.Namespace, key.Name)},
		Namespace: key.Namespace, AccountName: key.Name, AccountUID: account.UID(), SecretName: jsonx.String(secret, "metadata", "name"),
	})
	set("token", []byte(token))
	set("namespace", []byte(key.Namespace))
	set("ca.crt", c.RootCA)
	return err
}
