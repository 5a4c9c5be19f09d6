package vfs

import (
	"io"
	"io/fs"

	"golang.org/x/sys/unix"
)

// A descriptor is an open file of an [ownedDisk]. That holds no pipe or device,
// so it needs none of the polling that makes an [os.File] dear to open.
type descriptor struct {
	fd   int
	kind fs.FileMode
}

func (d *descriptor) Read(p []byte) (int, error) {
	n, err := unix.Read(d.fd, p)
	if n == 0 && err == nil && len(p) > 0 {
		err = io.EOF
	}
	return max(n, 0), err
}

func (d *descriptor) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		n, err = unix.Write(d.fd, p[written:])
		written += max(n, 0)
	}
	return written, err
}

func (d *descriptor) Close() error {
	fd := d.fd
	d.fd = -1 // so that a late call cannot reach what the number comes to mean
	return unix.Close(fd)
}

func (d *descriptor) describe() (fs.FileMode, int64, error) {
	var stat unix.Stat_t
	err := unix.Fstat(d.fd, &stat)
	return d.kind, stat.Size, err
}
