// Package volume binds claims to volumes, and provisions, grows and reclaims those of the cluster's own provisioner.
package volume
