package workspace

import (
	"errors"
	"unicode/utf8"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/armtypes"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
)

// checkTemplate gives a unit the file of its ARM template or template spec, or else its failure.
func (l *loader) checkTemplate(u *unit) {
	file := &model.File{Kind: u.kind, Path: u.path, Config: config.Default()}
	if u.reference != nil {
		file.Reference, file.SpecID = u.reference.String(), u.reference.SpecID
	}
	var err error
	file = l.checkOrReuse(u, file, func(host.Host) bool {
		err = l.parseTemplate(file, u.content.text)
		return err == nil
	})
	if err != nil {
		u.failure = func(at ast.Span, written string) diag.Diagnostic {
			return messages.TemplateIsBroken.At(at, written, err.Error())
		}
		return
	}
	u.file = file
}

func (l *loader) parseTemplate(file *model.File, text string) error {
	if !utf8.ValidString(text) {
		return errors.New("it is not saved with the UTF-8 encoding")
	}
	document, err := ojson.ParseDocument(text, "resources")
	if err != nil {
		return err
	}
	ok := document != nil
	if ok && file.Kind == model.TemplateSpecFile {
		var template ojson.Object
		template, ok = registry.SpecTemplate(document.Whole())
		document = ojson.DocumentOf(template)
	}
	if !ok {
		return errors.New("it does not hold a template object")
	}
	file.Document = document
	file.Interface, err = armtypes.Interface(document.Outline, l.azure)
	return err
}
