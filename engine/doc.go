// Package engine is a coding agent without a model: sessions, the turn loop,
// skills, permission rules, real file tools, modes and compaction.
//
// The caller supplies the model as a [Provider], the user as an [Approver] and
// the files as an [FS], and watches what happens as [Event] values. How the
// agent behaves where agents differ is a [Profile].
//
// The engine reads and writes only through its FS. It starts no program and
// opens no connection: shell lines are interpreted, and other programs answer
// from a [Stub].
package engine
