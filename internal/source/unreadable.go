package source

import (
	"errors"
	"io/fs"
)

// Unreadable returns the error for a file that could not be read.
func Unreadable(file string, err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Errorf(Pos{File: file}, "cannot be read (%v)", err)
}
