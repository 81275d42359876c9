package model

import "github.com/bicepx/bicepx/ast"

// Addition is something that bicepx compiles and Bicep cannot, in words that fit into a sentence.
type Addition string

// The additions, each with the node at which it is noted.
const (
	ElseArm         Addition = "an arm after else"                                // the Arm
	ModeOfArm       Addition = "an arm with a mode of its own"                    // the Arm
	ModuleArm       Addition = "an arm that names a module"                       // the Arm
	UpdateMode      Addition = "update"                                           // the type of the Resource
	ResourceByID    Addition = "a resource that is named by its id"               // the Property
	OurDecorator    Addition = "this decorator"                                   // the Decorator
	ScopeOfResource Addition = "the scope of a resource"                          // the Call of resourceGroup or subscription
	ForeignResource Addition = "a resource in another scope"                      // the body of the arm
	ChosenPlace     Addition = "a chosen scope or parent"                         // the Property
	OwnScope        Addition = "a scope on this type of resource"                 // the Property
	LoopAsValue     Addition = "a loop that ARM has no copy for"                  // the For
	LoopOfLoops     Addition = "a declaration in a loop of loops"                 // each inner For
	CallOnValue     Addition = "a function of a resource that has become a value" // the Call
	MixedResources  Addition = "a lambda over several resources"                  // the Lambda
	ReadOfLateID    Addition = "a read of a resource whose id comes late"         // what names the resource
)

// NoteAddition records that the file uses an addition at a node.
func (f *File) NoteAddition(at ast.Node, addition Addition) {
	if f.Additions == nil {
		f.Additions = map[ast.Node]Addition{}
	}
	f.Additions[at], f.UsesAdditions = addition, true
}
