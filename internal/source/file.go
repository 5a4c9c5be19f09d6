package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Unreadable returns the error for a file that could not be read.
func Unreadable(file string, err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Errorf(Pos{File: file}, "cannot be read (%v)", err)
}

// Replace leaves the old file or the new one, whatever happens. A link at path is
// itself replaced, so that one in a stranger's directory cannot aim the write elsewhere.
func Replace(path string, data []byte) error {
	if err := renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write %s, which is unchanged: %w", path, err)
	}
	return nil
}
