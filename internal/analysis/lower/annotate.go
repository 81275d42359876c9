package lower

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var modes = [...]annotations.Mode{ast.Deploy: annotations.Deploy, ast.Existing: annotations.Existing, ast.Update: annotations.Update}

// annotate returns the declarations, for the end of the file, that tell plan, undo and request what was lowered.
func (l *lowerer) annotate() string {
	notes := annotations.Template{Format: annotations.Format}
	var variables string
	for _, symbol := range slices.Concat(l.file.Resources, l.file.Modules) {
		note := annotations.Declaration{Symbol: symbol.QualifiedName(), Stable: stablePaths(l.file, symbol), MayReadDeployed: l.mayReadDeployed(symbol)}
		if len(symbol.Block.Arms) == 1 && !hasMode(symbol, ast.Update) && len(note.Stable) == 0 && !note.MayReadDeployed {
			continue
		}
		if symbol.Kind == model.Resource {
			note.Type = symbol.Block.Type.Name.String()
		}
		for _, arm := range symbol.Block.Arms {
			note.Arms = append(note.Arms, modes[arm.Mode])
		}
		if b := l.blockOf(symbol); b != nil {
			note.Variable = l.liveVariable(b)
		} else if !l.hasLateIdentity(symbol) {
			note.Variable = l.fresh(strings.ReplaceAll(note.Symbol, "::", "_") + "_live")
			variables += "\n" + unusedVariable + l.plainLiveDeclaration(symbol, note.Variable)
		} else {
			continue
		}
		notes.Declarations = append(notes.Declarations, note)
	}
	if len(notes.Declarations) == 0 {
		return ""
	}
	return "\n" + variables + "\n// What bicepx plan, undo and request need to know. It changes no deployment.\n" + metadata(l.fresh(annotations.Key), notes)
}

// plainLiveDeclaration returns the live variable of a declaration that has only @stable.
func (l *lowerer) plainLiveDeclaration(symbol *model.Symbol, name string) string {
	l.detached = false
	var conditions []string
	for arm := symbol.Block.Arms[0]; arm != nil; arm = arm.Owner.Block.Container {
		conditions = slices.Insert(conditions, 0, l.condition(arm.Cond))
	}
	b := &block{symbol: symbol}
	l.planLoop(b, nil, nil)
	return b.declare(name, under(conditions, "{ arm: 1, id: "+symbol.QualifiedName()+subscript(b.index)+".id }", "{ arm: 0 }"))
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

func stablePaths(file *model.File, symbol *model.Symbol) (paths []string) {
	for _, item := range stableItems(symbol) {
		path, _ := literalOf(file, item)
		paths = append(paths, path)
	}
	return paths
}

func stableItems(symbol *model.Symbol) []ast.Expr {
	if call := symbol.Decorator("stable"); call != nil && len(call.Args) == 1 {
		if paths, ok := ast.Unwrap(call.Args[0]).(*ast.Array); ok {
			return paths.Items
		}
	}
	return nil
}

func metadata(key string, notes annotations.Template) string {
	encoded, _ := json.Marshal(notes) // strings, numbers and lists of them
	value, _ := ojson.Parse(string(encoded))
	return "metadata " + key + " = " + literal(value) + "\n"
}

// literal returns a value as Bicep.
func literal(value ojson.Value) string {
	var parts []string
	switch value := value.(type) {
	case ojson.String:
		return types.Quote(string(value))
	case ojson.Array:
		for _, item := range value {
			parts = append(parts, literal(item))
		}
		return list(parts)
	case ojson.Object:
		for _, member := range value {
			parts = append(parts, "\n"+key(member.Key)+": "+literal(member.Value))
		}
		return "{" + strings.Join(parts, "") + "\n}"
	}
	return ojson.Marshal(value)
}

// key returns a name as the key of a property.
func key(name string) string {
	isWord := name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz") == ""
	if isWord && !slices.Contains([]string{"true", "false", "null"}, name) {
		return name
	}
	return types.Quote(name)
}
