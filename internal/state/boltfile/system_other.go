//go:build !linux

package boltfile

import "errors"

// Release does nothing on this system.
func (f *File) Release() {}

func (f *File) keepAccessTime() {}

func (f *File) looksUnchanged() bool { return false }

func (f *File) punchHole(_, _ int64) error { return errors.ErrUnsupported }
