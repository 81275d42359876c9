// Package params works out the values of a checked .bicepparam file, or of a single expression.
//
// Each declaration is translated to an ARM expression, in which a link stands for another declaration. The expression
// is then evaluated, unless it needs an external input: that one is written out, for the deploying tool to finish.
package params

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Evaluate matches a checked parameters file with its template, reports what is wrong, and sets File.Values.
func Evaluate(file *model.File) {
	e := newEvaluator(file)
	assigned := file.Assignments()
	using, template := file.Using()
	if using == nil {
		file.Diagnostics = append(file.Diagnostics, messages.ParamsNoUsing.At(ast.Span{}))
	} else if template != nil {
		assigned = match(file, using, template, assigned)
	}
	e.checkImports()
	for _, decl := range file.Tree.Decls {
		if _, ok := decl.(*ast.ExtensionConfig); ok {
			file.Report(messages.ParamsExtensionConfig, decl)
		}
	}

	// External inputs are numbered as they are met: in the parameters first, then in the variables.
	for _, a := range assigned {
		e.numberInputs(a.File, a.Decl)
	}
	for _, symbol := range file.Symbols {
		if symbol.Kind == model.Variable {
			e.numberInputs(file, symbol.Decl)
		}
	}
	parameters := make(ojson.Object, len(assigned))
	for i, a := range assigned {
		parameters[i] = ojson.Member{Key: a.Name, Value: e.entry(e.define(a.File, a.Symbol))}
	}
	for _, symbol := range file.Symbols {
		if symbol.Kind == model.Variable || symbol.Kind == model.Assignment {
			e.define(file, symbol) // one that nothing uses may still read what it must not
		}
	}
	var with ojson.Object
	if using != nil && using.Config != nil && !messages.HasError(file.Diagnostics) {
		// The deploying tool takes an expression here, even if the value is known.
		d := e.translate(file, using.Config)
		d.name, d.deferred = "with", true
		with = e.entry(&d)
	}
	if messages.HasError(file.Diagnostics) {
		return
	}
	file.Values = ojson.Object{
		{Key: "$schema", Value: ojson.String("https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#")},
		{Key: "contentVersion", Value: ojson.String("1.0.0.0")},
		{Key: "parameters", Value: parameters},
	}
	if len(e.inputs) > 0 {
		file.Values = append(file.Values, ojson.Member{Key: "externalInputDefinitions", Value: e.inputs.Sorted()})
	}
	if with != nil {
		file.Values = append(file.Values, ojson.Member{Key: "usingConfig", Value: with})
	}
}

// match reports missing and unknown parameters. It drops, without a word, those inherited that the template lacks:
// one base file serves several templates.
func match(file *model.File, using *ast.Using, template *model.File, assigned []model.Assigned) []model.Assigned {
	declared := make(map[string]bool, len(template.Parameters))
	var candidates []string // for suggestions, among no more than ARM allows
	for _, parameter := range template.Parameters {
		if declared[parameter.Name] = true; len(candidates) < 256 {
			candidates = append(candidates, parameter.Name)
		}
	}
	given := make(map[string]bool, len(assigned))
	assigned = slices.DeleteFunc(assigned, func(a model.Assigned) bool {
		name := a.Name
		given[name] = a.Type != types.Null
		if !declared[name] && a.File == file {
			closest := messages.Closest(name, slices.Values(candidates))
			file.Diagnostics = append(file.Diagnostics, messages.Respell(messages.ParamsUnknown.At(a.Decl.Span(), name), a.Decl.(*ast.Assignment).Name, name, closest))
		}
		return !declared[name] && a.File != file
	})
	var missing []string
	for _, parameter := range template.Parameters {
		if parameter.Required && !given[parameter.Name] {
			missing = append(missing, parameter.Name)
		}
	}
	if missing != nil {
		end, lineEnd := int32(len(strings.TrimRight(file.Tree.Source, "\r\n"))), messages.LineEnd(file.Tree)
		file.Diagnostics = append(file.Diagnostics, messages.Offer(messages.ParamsMissing.At(using.Path.Span(), messages.List(missing)),
			"Add the required parameters", ast.Span{Start: end, End: end}, lineEnd+"param "+strings.Join(missing, " = "+lineEnd+"param ")+" = "))
	}
	return assigned
}

// entry returns what a parameters file holds for one value: the value, an expression, or a reference to a secret. It
// reports why there is none.
func (e *evaluator) entry(d *definition) ojson.Object {
	key := "value"
	var value ojson.Value
	var err error
	switch secret := e.secretOf(d); {
	case d.broken:
		err = errReported
	case secret != nil:
		key = "reference"
		value, err = e.reference(secret)
	case d.deferred:
		key = "expression"
		value, err = e.write(d.body)
	default:
		value, err = e.valueOf(d)
	}
	err = e.withinLimits(value, err)
	if err != nil && !e.stopped && (!errors.Is(err, errReported) || !messages.HasError(e.file.Diagnostics)) {
		e.file.Report(messages.ParamsEvaluation, e.place(d), d.name, err.Error())
		e.stopped = errors.Is(err, errTooLarge) || errors.Is(err, errTooLong)
	}
	return ojson.Object{{Key: key, Value: value}}
}

// place returns where in the file under evaluation a definition's failure is shown.
func (e *evaluator) place(d *definition) ast.Node {
	if d.file == e.file {
		return d.source
	}
	extends, _ := e.file.Extends()
	return extends.Path
}
