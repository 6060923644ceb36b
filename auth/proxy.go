package auth

import "crypto/x509"

// A Proxy is an authenticating proxy: a client that is believed when its headers say
// who the user is. Without the proxy's certificate, the headers count for nothing.
type Proxy struct {
	// CAs sign the proxy's client certificate. They should sign no user's.
	CAs []*x509.Certificate
	// Names are the common names that the certificate may have. Empty means any.
	Names []string

	// UserHeaders are searched in order for the user's name. Nil means X-Remote-User.
	UserHeaders []string
	// UIDHeaders are searched in order for the user's UID.
	UIDHeaders []string
	// GroupHeaders hold the user's groups. Nil means X-Remote-Group.
	GroupHeaders []string
	// ExtraHeaderPrefixes begin the headers with extra values. Nil means X-Remote-Extra-.
	ExtraHeaderPrefixes []string
}
