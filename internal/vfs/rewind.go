package vfs

import "path"

// Mark notes what a directory from [OwnDir] holds now, for [Dir.Rewind].
func (d *Dir) Mark() {
	if disk, ok := d.root.(*ownedDisk); ok {
		disk.mu.Lock()
		defer disk.mu.Unlock()
		disk.root.mark()
	}
}

func (n *node) mark() {
	n.marked = true
	for _, child := range n.children {
		child.mark()
	}
}

// Rewind removes all that was made since [Dir.Mark], and hands the directory over
// to a new Dir, which nobody who still holds d can reach. It returns nil if there
// was no mark or anything marked has been changed; d must then be closed as usual.
func (d *Dir) Rewind() *Dir {
	disk, ok := d.root.(*ownedDisk)
	if !ok {
		return nil
	}
	disk.mu.Lock()
	defer disk.mu.Unlock()
	if !disk.root.marked || disk.spoilt || disk.removeUnmarked(&disk.root, ".") != nil {
		return nil
	}
	next := &ownedDisk{fd: disk.fd, root: disk.root}
	disk.fd, disk.root = -1, node{}
	return &Dir{root: next, mount: d.mount}
}

func (d *ownedDisk) removeUnmarked(dir *node, name string) error {
	for base, child := range dir.children {
		var err error
		if child.marked {
			err = d.removeUnmarked(child, path.Join(name, base))
		} else {
			err = d.remove(dir, path.Join(name, base))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// touch notes that an entry, which may be nil, is about to be written, moved or removed.
func (d *ownedDisk) touch(entry *node) { d.spoilt = d.spoilt || entry != nil && entry.marked }
