// Package revision copies a git revision's files out of a repository.
//
// It reads objects and nothing else, so the work tree and the index stay as they
// are, and no hook or filter runs.
package revision

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// The modes of a tree's entries that are not plain files.
const (
	executable = "100755"
	symlink    = "120000"
	submodule  = "160000"
)

type entry struct{ mode, object, path string }

// copyTree writes into dest what dir, a directory in a work tree, held at rev.
func copyTree(ctx context.Context, dir, rev, dest string) error {
	root, err := os.OpenRoot(dest)
	if err != nil {
		return err
	}
	defer root.Close()
	return extract(ctx, dir, rev, root)
}

func extract(ctx context.Context, dir, rev string, root *os.Root) error {
	entries, err := list(ctx, dir, rev)
	if err != nil {
		return err
	}
	var blobs []entry
	for _, e := range entries {
		if err := root.MkdirAll(path.Dir(e.path), 0o755); err != nil {
			return err
		}
		if e.mode != submodule {
			blobs = append(blobs, e)
		} else if err := extractSubmodule(ctx, filepath.Join(dir, e.path), e, root); err != nil {
			return fmt.Errorf("submodule %s: %w", e.path, err)
		}
	}
	return writeBlobs(ctx, dir, blobs, root)
}

// extractSubmodule leaves one that is not checked out empty, as the work tree does.
func extractSubmodule(ctx context.Context, dir string, e entry, root *os.Root) error {
	if err := root.Mkdir(e.path, 0o755); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, ".git")); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	sub, err := root.OpenRoot(e.path)
	if err != nil {
		return err
	}
	defer sub.Close()
	return extract(ctx, dir, e.object, sub)
}

func list(ctx context.Context, dir, rev string) ([]entry, error) {
	out, err := git(ctx, dir, "ls-tree", "-r", "-z", "--end-of-options", rev).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	if err != nil {
		return nil, err
	}
	var entries []entry
	for record := range strings.SplitSeq(string(out), "\x00") {
		if about, name, ok := strings.Cut(record, "\t"); ok {
			fields := strings.Fields(about) // mode, type, object
			entries = append(entries, entry{mode: fields[0], object: fields[2], path: name})
		}
	}
	return entries, nil
}

// writeBlobs streams all the files through one git process.
func writeBlobs(ctx context.Context, dir string, blobs []entry, root *os.Root) error {
	var objects strings.Builder
	for _, e := range blobs {
		fmt.Fprintln(&objects, e.object)
	}
	cmd := git(ctx, dir, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(objects.String())
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	stream := bufio.NewReader(out)
	for _, e := range blobs {
		if err := writeBlob(stream, e, root); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", e.path, err), out.Close(), cmd.Wait())
		}
	}
	return cmd.Wait()
}

func writeBlob(stream *bufio.Reader, e entry, root *os.Root) error {
	var size int64
	if _, err := fmt.Fscanln(stream, &size); err != nil {
		return fmt.Errorf("git cannot read its content: %w", err)
	}
	if err := create(root, e, io.LimitReader(stream, size)); err != nil {
		return err
	}
	_, err := stream.Discard(len("\n"))
	return err
}

func create(root *os.Root, e entry, content io.Reader) error {
	if e.mode == symlink {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), e.path)
	}
	var perm os.FileMode = 0o644
	if e.mode == executable {
		perm = 0o755
	}
	f, err := root.OpenFile(e.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false"}, args...)...)
}
