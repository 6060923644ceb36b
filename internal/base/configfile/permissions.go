package configfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
)

// RemovePermissions takes the given bits from a file's mode, and reports whether it did. A file that
// cannot be changed, as on a read-only volume, is an error only if everybody may write it.
// A file that cannot be found is left for its reader to report.
func RemovePermissions(path string, bits fs.FileMode) (changed bool, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&bits == 0 || runtime.GOOS == "windows" {
		return false, nil
	}
	err = os.Chmod(path, info.Mode()&^bits)
	if err != nil && info.Mode()&0o002 != 0 {
		return false, fmt.Errorf("every user may write %s, and its mode cannot be changed: %w", path, errors.Unwrap(err))
	}
	return err == nil, nil
}
