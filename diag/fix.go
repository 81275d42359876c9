package diag

import "encoding/json"

// Fix is one way to mend what a diagnostic reports.
type Fix struct {
	Title string
	Edits []Edit // of the diagnostic's file, in order and without overlaps
	Safe  bool   // it never changes what is deployed
}

// Edit replaces the bytes from Start up to End, counted like [Position.Offset].
type Edit struct {
	Start, End int
	Text       string
}

// Fixes returns the ways to mend a diagnostic, the likeliest first. They are alternatives: apply one.
func (d Diagnostic) Fixes() (fixes []Fix) {
	if d.fixes != "" {
		_ = json.Unmarshal([]byte(d.fixes), &fixes) // WithFix wrote it
	}
	return fixes
}

// WithFix returns the diagnostic with one more fix.
func (d Diagnostic) WithFix(fix Fix) Diagnostic {
	encoded, _ := json.Marshal(append(d.Fixes(), fix)) // text and numbers always encode
	d.fixes = string(encoded)
	return d
}
