package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Mention is one place where a declaration names a resource, a module, or a variable that leads to one.
//
// A declaration depends on all that it mentions. Variables are not deployed, nor are existing resources, so it depends
// in turn on whatever those mention, unless it Waits for the existing resource to be read.
type Mention struct {
	Location
	To *model.Symbol
	// Item picks one item of a loop. It is nil for an item that may be missing, so that the whole loop is awaited.
	Item *ast.Index
	// Waits is unset for a variable, and where the identity of a resource is enough and may be had without its entry.
	Waits bool
	// Unsure is set where lowering may take the mention away: in a choice of scope or parent, or in resourceGroup(symbol).
	Unsure bool
}

// Mentions returns those in a resource, module or variable, in all its arms. A nested resource mentions its container,
// and a::b mentions the b of every arm. The caller must not change the result.
func (f *File) Mentions(reader *model.Symbol) []Mention { return f.mentions()[reader] }

// findMentions works back from the resources and modules, which leaves out the variables that lead to none.
func (f *File) findMentions(blocks []*model.Symbol) map[*model.Symbol][]Mention {
	mentions := map[*model.Symbol][]Mention{}
	for _, resource := range f.Resources {
		if container := resource.Container(); container != nil {
			mentions[resource] = []Mention{{Location: Location{Reader: resource}, To: container, Waits: f.identityWaits(container)}}
		}
	}
	for pending := slices.Clip(blocks); len(pending) > 0; pending = pending[1:] {
		symbol := pending[0]
		for _, use := range symbol.Uses {
			name, isValue := use.(ast.Expr)
			if _, isContainer := f.Parent(use).(*ast.Nested); isContainer || !isValue {
				continue
			}
			u := Use{Ref: Ref{Symbols: pending[:1]}}
			if symbol.Block == nil {
				u.Location = f.Locate(name)
			} else {
				u, _ = f.UseAt(name)
			}
			if u.Reader == nil {
				continue
			}
			if u.Reader.Kind == model.Variable && mentions[u.Reader] == nil {
				pending = append(pending, u.Reader)
			}
			for _, to := range u.Symbols {
				mentions[u.Reader] = append(mentions[u.Reader], f.mention(name, u, to))
			}
		}
	}
	return mentions
}

func (f *File) mention(name ast.Expr, u Use, to *model.Symbol) Mention {
	m := Mention{Location: u.Location, To: to}
	m.Unsure = u.InPlace() && f.Chosen(u.Arm) != nil || u.Instance != nil && f.Additions[f.Parent(u.Instance)] == model.ScopeOfResource
	if index, ok := f.Parent(name).(*ast.Index); ok && index.X == name && to.Loop() != nil && !index.Safe {
		m.Item = index
	}
	if to.Block != nil {
		// Microsoft's compiler takes a resource in parentheses for a read.
		isBare := u.Instance.Span().Start == name.Span().Start
		onlyIdentity := u.InPlace() || isBare && (u.Kind == IdentityUse || u.Kind == ActionUse || u.Kind == SecretUse)
		isLiteral := (u.Property == "type" || u.Property == "apiVersion") && f.IsLowered(to.Block.Arms[0])
		m.Waits = !isLiteral && (!onlyIdentity || f.identityWaits(to))
	}
	return m
}

// identityWaits reports whether taking the identity of a resource or module waits for it, whichever arm is live. Where
// lowering may write it in a nested deployment, its id comes from a variable.
func (f *File) identityWaits(to *model.Symbol) bool {
	return !to.IsAzure() || !slices.ContainsFunc(to.Block.Arms, func(arm *model.Arm) bool { return arm.Mode != ast.Deploy || f.Site(arm).Routed })
}
