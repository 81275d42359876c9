package decompile

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/parser"
)

func isParametersFile(file ojson.Object) bool {
	return strings.Contains(strings.ToLower(ojson.StringAt(file, "$schema")), "parameters.json")
}

// Parameters decompiles the text of a parameters file into the .bicepparam file at path. using is the Bicep file that it
// serves, or nil; a parameter is spelled as that declares it.
func Parameters(text, path string, using *ast.File) (*Result, error) {
	file, size, err := parse(text)
	if err != nil {
		return nil, err
	}
	if !isParametersFile(file) && file.GetFold("resources") != nil {
		return nil, errors.New("this is a template; use decompile")
	}
	p := newProgram(Options{Path: path}, size)
	if problem := p.configs.For(path).Problem; problem != nil {
		return nil, errors.New("the configuration cannot be used: " + problem.Message)
	}
	u := &unit{program: p, json: file, names: newNamespace()}
	var decls []ast.Decl
	if err := attempt(func() { decls = u.assignments(using) }); err != nil {
		return nil, err
	}
	if text, err = p.format(path, nil, decls); err != nil {
		return nil, err
	}
	tree, _ := parser.Parse(path, text)
	return &Result{Files: []File{{path, text}}, Diagnostics: findings(nil, tree)}, nil
}

func (u *unit) assignments(using *ast.File) []ast.Decl {
	head, declared := &ast.Using{}, map[string]string{}
	if using != nil {
		relative, err := filepath.Rel(filepath.Dir(u.Path), using.Path)
		if err != nil {
			u.refuse("no relative path leads to %s", using.Path)
		}
		head.Path = builder.Text(filepath.ToSlash(relative))
		for _, decl := range using.Decls {
			if param, isParam := decl.(*ast.Param); isParam {
				declared[strings.ToLower(param.Name.Name)] = param.Name.Name
			}
		}
	}
	// Deployment tools also take the parameters alone, with nothing around them.
	values := u.json
	if isParametersFile(values) || values.GetFold("contentVersion") != nil || ojson.At(values, "parameters") != nil && ojson.At(values, "parameters", "value") == nil {
		values = u.members("parameters")
		for _, m := range u.json.Without("$schema", "contentVersion", "parameters") {
			u.flag("A .bicepparam file has no place for %s: %s", m.Key, clip(ojson.Marshal(m.Value)))
		}
	}
	groups := [][]ast.Decl{u.noted(head)}
	for _, m := range values {
		u.add(&u.parameters, &declaration{key: m.Key, json: u.object(m.Value, "the parameter "+brief(m.Key))})
	}
	for _, d := range u.parameters.all {
		name := identifier(d.key)
		if spelled := declared[strings.ToLower(name)]; spelled != "" {
			name = spelled
		}
		d.name = u.names.claim("param", name)
	}
	for _, d := range u.parameters.all {
		if u.at = "parameter " + d.key; !strings.EqualFold(d.name, d.key) {
			u.flagRename("parameter", d)
		}
		assignment := &ast.Assignment{Name: builder.Name(d.name), Value: u.assigned(d.json)}
		groups = append(groups, append(comments(ojson.StringAt(d.json, "metadata", "description")), u.noted(assignment)...))
	}
	return spaced(groups[:1], groups[1:])
}

// assigned writes the value of a parameter. Nothing in a parameters file is an expression.
func (u *unit) assigned(entry ojson.Object) ast.Expr {
	s, value, secret := scope{unit: u}, entry.GetFold("value"), entry.GetFold("reference")
	if value != nil && secret == nil {
		return s.value(reader{unit: u}.normal(armexpr.Heap.Constant(value)))
	}
	id := strings.Split(strings.TrimSuffix(ojson.StringAt(secret, "keyVault", "id"), "/"), "/")
	if value != nil || ojson.StringAt(secret, "secretName") == "" || len(id) != 9 ||
		!strings.EqualFold(strings.Join([]string{id[0], id[1], id[3], id[5], id[6], id[7]}, "/"), "/subscriptions/resourceGroups/providers/Microsoft.KeyVault/vaults") {
		u.refuse("it needs either a value, or a reference with the full id of a key vault and a secretName")
	}
	var args []ast.Expr
	for _, text := range [...]string{id[2], id[4], id[8], ojson.StringAt(secret, "secretName")} {
		args = append(args, builder.Text(text))
	}
	if version := ojson.StringAt(secret, "secretVersion"); version != "" {
		args = append(args, builder.Text(version))
	}
	return builder.Az("getSecret", args...)
}
