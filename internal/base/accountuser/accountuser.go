// Package accountuser names the users as which service accounts make their requests.
package accountuser

const (
	// Prefix comes before the namespace and the account's name in its user's name.
	Prefix = "system:serviceaccount:"
	// Group has all service accounts.
	Group = "system:serviceaccounts"
)

// Name returns the user name of a service account.
func Name(namespace, account string) string { return Prefix + namespace + ":" + account }

// Groups returns the groups of a namespace's service accounts, without that of all who are authenticated.
func Groups(namespace string) []string { return []string{Group, Group + ":" + namespace} }
