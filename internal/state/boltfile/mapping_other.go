//go:build !linux

package boltfile

// initialMapping is bbolt's default. Windows would make the file as large as the mapping.
const initialMapping = 0

// Release does nothing on this system.
func (f *File) Release() {}
