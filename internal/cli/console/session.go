package console

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

// holder makes a declaration of an expression, which is all that the parser and the formatter take.
const holder = "var consoleResult_ = "

// session compiles each entry with the declarations before it, as a file in the working directory that is never saved.
type session struct {
	path, config string
	declared     []declaration
}

type declaration struct{ name, text string }

// enter returns the value of an expression as Bicep, or "" for a declaration. An entry that fails changes nothing.
func (s *session) enter(ctx context.Context, text string) (string, error) {
	declares := isDeclaration(text)
	if !declares {
		text = holder + text
	}
	tree, mistakes := parser.Parse(s.path, text)
	if err := explain(mistakes); err != nil {
		return "", err
	}
	if len(tree.Decls) != 1 {
		return "", errors.New("enter one expression or declaration at a time")
	}
	entry := declaration{text, text}
	switch decl := tree.Decls[0].(type) {
	case *ast.Var:
		entry.name = decl.Name.Name
	case *ast.Func:
		entry.name = decl.Name.Name
	case *ast.TypeDecl:
		entry.name = decl.Name.Name
	case *ast.Import:
	default:
		return "", errors.New("the console takes expressions, and var, func, type and import declarations")
	}
	all := append(slices.DeleteFunc(slices.Clone(s.declared), func(d declaration) bool { return d.name == entry.name }), entry)
	file, err := s.check(ctx, all)
	if err != nil {
		return "", err
	}
	if declares {
		s.declared = all
		return "", nil
	}
	value, err := params.Value(file, file.Tree.Decls[len(file.Tree.Decls)-1].(*ast.Var).Value, nil)
	if err != nil {
		return "", err
	}
	printed, err := format.Draft(builder.NewFile(s.path, nil, builder.Decl(holder+"_0", builder.Value(value))), config.Default().Formatting)
	return strings.TrimSpace(strings.TrimPrefix(printed, holder)), err
}

func (s *session) check(ctx context.Context, all []declaration) (*model.File, error) {
	var text strings.Builder
	for _, d := range all {
		text.WriteString(d.text + "\n")
	}
	program, err := semantic.Load(ctx, s.path, semantic.Options{Overlay: map[string]string{s.path: text.String()}, Config: s.config})
	if err != nil {
		return nil, err
	}
	return (*model.Program)(program).Entry(), explain(program.Diagnostics())
}

// explain joins the compiler's errors. The linter's rules are for files.
func explain(found []diag.Diagnostic) error {
	var all []error
	for _, d := range found {
		if d.Severity == diag.Error && messages.IsCompilerCode(d.Code) {
			all = append(all, errors.New(strings.TrimSpace(d.Code+": "+d.Message+" "+d.Hint)))
		}
	}
	return errors.Join(all...)
}

// isDeclaration looks past the keyword, which can be the name of a variable too.
func isDeclaration(text string) bool {
	word := spelling.FirstWord(text)
	rest := strings.TrimSpace(text[len(word):])
	switch word {
	case "import":
		return strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "*")
	case "var", "func", "type", "param", "output", "resource", "module", "metadata":
		return spelling.FirstWord(rest) != ""
	}
	return strings.HasPrefix(text, "@")
}
