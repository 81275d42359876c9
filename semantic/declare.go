package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// declare makes a symbol for every declaration, and reports the names that clash.
func (c *checker) declare() {
	for _, decl := range c.Tree.Decls {
		switch d := decl.(type) {
		case *ast.Param:
			c.declareGlobal(model.Param, d, d.Name)
		case *ast.Var:
			c.declareGlobal(model.Variable, d, d.Name)
		case *ast.TypeDecl:
			c.declareGlobal(model.TypeAlias, d, d.Name)
		case *ast.Func:
			c.declareGlobal(model.Function, d, d.Name)
		case *ast.Output:
			c.declareGlobal(model.OutputValue, d, d.Name)
		case *ast.Metadata:
			c.declareGlobal(model.Metadata, d, d.Name)
		case *ast.Assert:
			c.declareGlobal(model.Assertion, d, d.Name)
		case *ast.Test:
			c.declareGlobal(model.Test, d, d.Name)
		case *ast.Assignment:
			c.declareGlobal(model.Assignment, d, d.Name)
		case *ast.Resource:
			c.declareResource(c.declareGlobal(model.Resource, d, d.Name), nil)
		case *ast.Module:
			module := c.declareGlobal(model.Module, d, d.Name)
			module.Target = c.Targets[d]
			c.declareBlock(module, d.Value, ast.Deploy)
			c.Modules = append(c.Modules, module)
		case *ast.Import:
			c.declareImport(d)
		case *ast.Extension:
			c.declareExtension(d)
		}
	}
	c.declareImplicitNamespaces()
	c.reportClashes(c.Symbols)
	c.declareInherited()
	reportRepeated[*ast.TargetScope](c, messages.DuplicateTargetScope)
	reportRepeated[*ast.Using](c, messages.DuplicateUsing)
	reportRepeated[*ast.Extends](c, messages.DuplicateExtends)
}

func (c *checker) newSymbol(kind model.SymbolKind, name string, decl ast.Node, at ast.Span) *model.Symbol {
	if len(c.spareSymbols) == 0 {
		c.spareSymbols = make([]symbolState, max(len(c.Tree.Decls)+len(builtinNamespaces)-len(c.symbols), 8))
	}
	state := &c.spareSymbols[0]
	c.spareSymbols = c.spareSymbols[1:]
	state.Symbol = model.Symbol{Kind: kind, Name: name, Number: len(c.symbols), Decl: decl, At: at}
	c.symbols = append(c.symbols, state)
	return &state.Symbol
}

func (c *checker) declareGlobal(kind model.SymbolKind, decl ast.Node, name *ast.Ident) *model.Symbol {
	return c.publish(c.newSymbol(kind, name.Name, decl, name.Span()))
}

func (c *checker) publish(symbol *model.Symbol) *model.Symbol {
	c.fact(symbol.Decl).Symbol = symbol
	c.Symbols = append(c.Symbols, symbol)
	if _, taken := c.globals[symbol.Name]; !taken && canBeNamed(symbol) {
		c.globals[symbol.Name] = symbol
	}
	return symbol
}

// canBeNamed is false for outputs and metadata, whose names are apart from all others.
func canBeNamed(symbol *model.Symbol) bool {
	return symbol.Name != "" && symbol.Kind != model.OutputValue && symbol.Kind != model.Metadata
}

func (c *checker) declareBlock(symbol *model.Symbol, value ast.Expr, mode ast.Mode) {
	block := &model.Block{}
	symbol.Block = block
	if loop, ok := value.(*ast.For); ok {
		block.Loop, value = loop, loop.Body
	}
	for inner, ok := value.(*ast.For); ok; inner, ok = value.(*ast.For) {
		block.Inner, value = append(block.Inner, inner), inner.Body
		c.NoteAddition(inner, model.LoopOfLoops)
	}
	addArm := func(cond, body ast.Expr, own ast.Mode) *model.Arm {
		object, _ := body.(*ast.Object)
		arm := &model.Arm{Owner: symbol, Cond: cond, Mode: max(mode, own), Body: object}
		if symbol.Kind == model.Module {
			arm.Link, arm.Target = symbol.Decl, symbol.Target
		}
		block.Arms = append(block.Arms, arm)
		return arm
	}
	if mode == ast.Update {
		c.NoteAddition(symbol.Decl.(*ast.Resource).Type, model.UpdateMode)
	}
	choice, ok := value.(*ast.If)
	if !ok || len(choice.Arms) == 0 {
		addArm(nil, value, ast.Deploy)
		return
	}
	for i, written := range choice.Arms {
		switch arm := addArm(written.Cond, written.Body, written.Mode); {
		case written.Path != nil:
			c.declareModuleArm(arm, written)
		case i > 0:
			c.NoteAddition(written, model.ElseArm)
		case written.Mode != ast.Deploy:
			c.NoteAddition(written, model.ModeOfArm)
		}
	}
}

func (c *checker) declareResource(resource *model.Symbol, container *model.Arm) {
	decl := resource.Decl.(*ast.Resource)
	c.Resources = append(c.Resources, resource)
	c.declareBlock(resource, decl.Value, decl.Mode)
	resource.Block.Container = container
	twins := map[string][]*model.Symbol{}
	for _, arm := range resource.Block.Arms {
		if container != nil {
			arm.Parent = container.Owner
		}
		if arm.Body == nil {
			continue
		}
		for _, member := range arm.Body.Members {
			if nested, ok := member.(*ast.Resource); ok {
				child := c.newSymbol(model.Resource, nested.Name.Name, nested, nested.Name.Span())
				c.fact(nested).Symbol = child
				arm.Children = append(arm.Children, child)
				c.declareResource(child, arm)
				if len(resource.Block.Arms) > 1 {
					twins[child.Name] = append(twins[child.Name], child)
				}
			}
		}
		c.reportClashes(arm.Children)
	}
	for _, group := range twins {
		for _, twin := range group {
			if len(group) > 1 {
				twin.Block.Twins = group
			}
		}
	}
}

// reportClashes reports the symbols of one scope that share a name, or take that of a namespace.
func (c *checker) reportClashes(scope []*model.Symbol) {
	type key struct {
		name string
		kind model.SymbolKind
	}
	keyOf := func(symbol *model.Symbol) key {
		if canBeNamed(symbol) {
			return key{name: symbol.Name}
		}
		return key{symbol.Name, symbol.Kind}
	}
	counts := make(map[key]int, len(scope))
	for _, symbol := range scope {
		counts[keyOf(symbol)]++
	}
	for _, symbol := range scope {
		switch {
		case symbol.Name == "":
		case !canBeNamed(symbol) && counts[keyOf(symbol)] > 1:
			c.add(messages.DuplicateOutput.At(symbol.At, symbol.Name))
		case counts[keyOf(symbol)] > 1:
			c.add(messages.DuplicateName.At(symbol.At, symbol.Name))
		}
		if canBeNamed(symbol) && (c.implicitNamespace(symbol.Name) != nil || symbol.Name == "this" && c.globals["this"] == symbol) {
			c.add(messages.ReservedNamespace.At(symbol.At, symbol.Name))
		}
	}
}

// reportRepeated reports the declarations of a kind that a file may have only once.
func reportRepeated[D ast.Decl](c *checker, message *messages.Message) {
	var all []ast.Decl
	for _, decl := range c.Tree.Decls {
		if _, ok := decl.(D); ok {
			all = append(all, decl)
		}
	}
	for i := 0; len(all) > 1 && i < len(all); i++ {
		c.report(message, all[i])
	}
}

// remember returns what a map has for a key, and works it out the first time. It makes the map too, on first use.
func remember[K comparable, V any](known *map[K]V, key K, find func() V) V {
	value, ok := (*known)[key]
	if !ok {
		if *known == nil {
			*known = map[K]V{}
		}
		value = find()
		(*known)[key] = value
	}
	return value
}
