package vfs

// Spend uses up part of the limits without the work of writing that much.
func (d *Dir) Spend(bytes, files int64) {
	d.written.Add(bytes)
	d.made.Add(files)
}
