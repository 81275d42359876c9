package lower

import (
	"encoding/json"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

var modes = [...]annotations.Mode{ast.Deploy: annotations.Deploy, ast.Existing: annotations.Existing, ast.Update: annotations.Update}

// annotate returns the declarations, for the end of the file, that tell plan, undo and request what was lowered.
func (l *lowerer) annotate() (decls []ast.Decl) {
	notes := annotations.Template{Format: annotations.Format}
	for _, symbol := range slices.Concat(l.file.Resources, l.file.Modules) {
		note := annotations.Declaration{Symbol: symbol.QualifiedName(), MayReadDeployed: l.mayReadDeployed(symbol)}
		for _, item := range stableItems(symbol) {
			path, _ := l.file.Constant(item)
			note.Stable = append(note.Stable, path)
		}
		if len(symbol.Block.Arms) == 1 && !hasMode(symbol, ast.Update) && len(note.Stable) == 0 && !note.MayReadDeployed {
			continue
		}
		if symbol.Kind == model.Resource {
			note.Type = symbol.Block.Type.Name.String()
		}
		note.Arms = mapped(symbol.Block.Arms, func(arm *model.Arm) annotations.Mode {
			if creates(arm) {
				return annotations.Deploy
			}
			return modes[arm.Mode]
		})
		if b := l.blockOf(symbol); b != nil {
			note.Variable = l.liveVariable(b)
		} else if !l.file.HasLateID(symbol) {
			note.Variable = l.Fresh(stemOf(symbol) + "_live")
			decls = append(decls, unread(l.plainLiveDeclaration(symbol, note.Variable)))
		} else {
			continue
		}
		notes.Declarations = append(notes.Declarations, note)
	}
	if len(notes.Declarations) == 0 {
		return nil
	}
	return append(decls, builder.Decorate(metadata(l.Fresh(annotations.Key), notes), builder.Note("// What bicepx plan, undo and request need to know. It changes no deployment.")))
}

// plainLiveDeclaration returns the live variable of a declaration that has only @stable.
func (l *lowerer) plainLiveDeclaration(symbol *model.Symbol, name string) ast.Decl {
	l.detached = false
	conditions := l.conditionsDownTo(symbol.Block.Arms[0])
	b := &block{symbol: symbol}
	l.planLoop(b, nil, nil)
	return b.declare(name, under(conditions, builder.Expr("{ arm: 1, id: _0.id }", b.index.in(qualified(symbol))), builder.Expr("{ arm: 0 }")))
}

// mayReadDeployed reports whether one arm may read what another deploys, or waits for a module to deploy.
func (l *lowerer) mayReadDeployed(symbol *model.Symbol) bool {
	rivals := symbol.Block.Arms
	for _, twin := range symbol.Block.Twins {
		if twin.IsAzure() && symbol.IsAzure() && twin.Block.Type.Name.Is(symbol.Block.Type.Name.Type) {
			rivals = slices.Concat(rivals, twin.Block.Arms)
		}
	}
	for _, maker := range symbol.Block.Arms {
		if maker.Mode == ast.Update || maker.Mode == ast.Existing && maker.Body.Value("dependsOn") == nil {
			continue
		}
		if slices.ContainsFunc(rivals, func(reader *model.Arm) bool {
			return reader != maker && reader.Mode != ast.Deploy && l.mayBeSame(maker, reader)
		}) {
			return true
		}
	}
	return false
}

func stableItems(symbol *model.Symbol) []ast.Expr { return listedBy(symbol, "stable") }

// listedBy returns the items of the list that a decorator is given.
func listedBy(symbol *model.Symbol, decorator string) []ast.Expr {
	if call := symbol.Decorator(decorator); call != nil && len(call.Args) == 1 {
		if paths, ok := ast.Unwrap(call.Args[0]).(*ast.Array); ok {
			return paths.Items
		}
	}
	return nil
}

func metadata(key string, notes annotations.Template) ast.Decl {
	encoded, _ := json.Marshal(notes) // strings, numbers and lists of them
	value, _ := ojson.Parse(string(encoded))
	return &ast.Metadata{Name: builder.Name(key), Value: builder.Value(value)}
}
