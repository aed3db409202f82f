package history

import "time"

// The values of Turn.Source.
const (
	ByAgent = "agent"
	ByMove  = "move"
	ByUndo  = "undo"
)

// The values of Change.Kind.
const (
	Created = "created"
	Edited  = "edited"
	Deleted = "deleted"
	Moved   = "moved"
)

// A Turn is what one prompt, move or undo changed.
type Turn struct {
	ID      int       `json:"id"` // a later turn has a higher one
	Time    time.Time `json:"time"`
	Source  string    `json:"source"`
	Label   string    `json:"label"` // the start of the prompt, or what was moved or undone
	Files   []Change  `json:"files"`
	Private int       `json:"private,omitempty"` // files left out of an agent's list
	Damaged bool      `json:"damaged,omitempty"` // part of the record cannot be read
}

// A Change is what became of one file.
type Change struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"` // of a moved file
	Kind string `json:"kind"`
	// Uncertain marks a change made after a command started that never reported
	// its end. It may be the user's, so undo takes it back only by name.
	Uncertain bool `json:"uncertain,omitempty"`
	// NoText marks a file whose content is not kept, such as an attachment.
	NoText bool `json:"noText,omitempty"`
}

// ListRequest is the input of the op "changes", which gives the turns, newest first.
type ListRequest struct {
	ForAgent bool `json:"forAgent,omitempty"` // name no private note
}

// DiffRequest is the input of the op "change-diff".
type DiffRequest struct {
	Turn int    `json:"turn"`
	Path string `json:"path"`
}

// A Diff is a file's text on each side of a turn, empty where there was no file.
type Diff struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// UndoRequest is the input of the op "undo".
type UndoRequest struct {
	Turn     int      `json:"turn"`            // 0 is the last
	Paths    []string `json:"paths,omitempty"` // none is every file but the uncertain ones
	DryRun   bool     `json:"dryRun,omitempty"`
	ForAgent bool     `json:"forAgent,omitempty"` // name no private note
}

// An Outcome is what an undo did, or in a dry run would do.
type Outcome struct {
	Turn        int      `json:"turn"`
	Undone      []Result `json:"undone"`
	Left        []Result `json:"left"`
	Private     int      `json:"private,omitempty"`     // undone, and not named to an agent
	PrivateLeft int      `json:"privateLeft,omitempty"` // left, and not named to an agent
	Recorded    int      `json:"recorded,omitempty"`    // the turn that holds this undo
	Damaged     bool     `json:"damaged,omitempty"`     // part of the turn cannot be read, and is not undone
}

// A Result says what an undo does to a file, or why it leaves it.
type Result struct {
	Path   string `json:"path"`
	Detail string `json:"detail"` // a phrase for the user
}
