package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/version"
)

// writeSARIF writes a SARIF 2.1.0 log. Paths are absolute URIs, as Microsoft's compiler has them.
func writeSARIF(out io.Writer, diagnostics []diag.Diagnostic) error {
	var codes []string
	for _, d := range diagnostics {
		if !slices.Contains(codes, d.Code) {
			codes = append(codes, d.Code)
		}
	}
	rules := ojson.ArrayOf(codes, func(code string) ojson.Object { return only("id", ojson.String(code)) })
	results := ojson.ArrayOf(diagnostics, sarifResult)
	driver := only("name", ojson.String("bicepx")).With("version", ojson.String(version.Bicepx)).With("rules", rules)
	run := only("tool", only("driver", driver)).With("results", results).With("columnKind", ojson.String("utf16CodeUnits"))
	log := only("$schema", ojson.String("https://json.schemastore.org/sarif-2.1.0.json")).
		With("version", ojson.String("2.1.0")).
		With("runs", ojson.Array{run})
	_, err := io.WriteString(out, ojson.MarshalIndent(log)+"\n")
	return err
}

func sarifResult(d diag.Diagnostic) ojson.Object {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(d.Path), "/")}
	region := ojson.Object{
		{Key: "startLine", Value: ojson.Int(d.Start.Line)},
		{Key: "startColumn", Value: ojson.Int(d.Start.Column)},
		{Key: "endLine", Value: ojson.Int(d.End.Line)},
		{Key: "endColumn", Value: ojson.Int(d.End.Column)},
	}
	place := only("artifactLocation", only("uri", ojson.String(uri.String()))).With("region", region)
	return ojson.Object{
		{Key: "ruleId", Value: ojson.String(d.Code)},
		{Key: "level", Value: [...]ojson.String{diag.Info: "note", diag.Warning: "warning", diag.Error: "error"}[d.Severity]},
		{Key: "message", Value: only("text", ojson.String(escapeLinks(textOf(d))))},
		{Key: "locations", Value: ojson.Array{only("physicalLocation", place)}},
	}
}

// escapeLinks keeps [text](target) in a user's string from becoming a link, which it is in a SARIF message.
func escapeLinks(text string) string {
	if !strings.Contains(text, "](") {
		return text
	}
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
}

func only(key string, value ojson.Value) ojson.Object { return ojson.Object{{Key: key, Value: value}} }
