// Package armexpr is the model of ARM's expressions: what Bicep is translated to, what a template's strings are parsed
// to, and what the evaluator runs. It also reads and writes their text, which is between [ and ] in a JSON string.
package armexpr

import "strings"

// Kind says what an Expr is, and what its Text and Items hold.
type Kind uint8

// The kinds. Parsing gives only the first four.
const (
	Int    Kind = iota // Text is the digits
	String             // Text is taken as it is
	Access             // Items are a value and its key or index
	Call               // Text is the function, with the namespace if it is a user's; Items are its arguments

	// These are calls of null, true, false, createArray and createObject that a template can also write as JSON.
	Null
	Bool
	Array
	Object // Items are keys and values in turn

	// These can only stand in the JSON of a template.
	Bracketed // the item, written as an expression even where JSON could say it
	Loop      // Items are the array to run over, and the body
	Secret    // the item is a Key Vault reference
	Template  // that of the module which Text names
)

// Expr is a node of an expression. Nodes are shared, as between the uses of an inlined variable, so none is changed
// once it is built, and a small graph can stand for a huge text.
type Expr struct {
	Kind Kind
	// Verbatim marks what is written exactly as Text has it: a key that ARM never evaluates, or a number of any size.
	Verbatim bool
	// Ternary marks an if() that was written as c ? a : b, and Computed a literal that was read from a resource.
	// Both decide the form of a module's parameter or a loop's input. A Computed loop has its final input.
	Ternary, Computed bool
	// Size is a lower bound on the length of the text.
	Size  int32
	Text  string
	Items []*Expr
}

// MaxLength is ARM's limit on an expression, in UTF-16 code units without the brackets.
const MaxLength = 81_920

// The constants.
var (
	NullValue = &Expr{Kind: Null, Size: 4, Text: "null"}
	True      = &Expr{Kind: Bool, Size: 4, Text: "true"}
	False     = &Expr{Kind: Bool, Size: 5, Text: "false"}
)

// Boolean returns True or False.
func Boolean(b bool) *Expr {
	if b {
		return True
	}
	return False
}

// IsCall reports whether e is a call of the named function, whatever the case.
func (e *Expr) IsCall(name string) bool {
	return e.Kind == Call && len(e.Text) == len(name) && strings.EqualFold(e.Text, name)
}

// Find returns where the value of a literal key is among an object's items, or -1.
func (e *Expr) Find(key string) int {
	for i := 0; i < len(e.Items); i += 2 {
		if e.Items[i].Text == key && e.Items[i].Kind == String {
			return i + 1
		}
	}
	return -1
}

// Get returns the value of a literal key, or nil. e may be any value, or nil.
func (e *Expr) Get(key string) *Expr {
	if e != nil && e.Kind == Object {
		if at := e.Find(key); at >= 0 {
			return e.Items[at]
		}
	}
	return nil
}

// IsRead reports whether e is a call that reads a resource while the deployment runs.
func (e *Expr) IsRead() bool {
	return e.IsCall("reference") || e.IsCall("references") ||
		e.Kind == Call && len(e.Text) >= len("list") && strings.EqualFold(e.Text[:len("list")], "list") && !strings.Contains(e.Text, ".")
}
