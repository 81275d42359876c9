package driver

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/jsonc"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const baselineFormat = 1

// Baselines are the files of lint --baseline and --write-baseline. Either may be empty.
type Baselines struct{ Read, Write string }

// finding names a diagnostic by what stays when lines move or a release words its message otherwise.
type finding struct {
	File        string `json:"file"` // from the baseline's folder
	Code        string `json:"code"`
	Declaration string `json:"declaration"` // at the top level
	Text        string `json:"text"`        // a hash of the first line that it marks, too short to give a secret away
}

type baselineFile struct {
	Format   int             `json:"baseline"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	finding
	Count int `json:"count"`
}

// baseline is the findings that are accepted. It is safe for concurrent use.
type baseline struct {
	path      string
	recording bool // every finding is accepted, and added

	mutex  sync.Mutex
	counts map[finding]int
}

// open returns nil if no baseline is asked for.
func (b Baselines) open() (*baseline, error) {
	if b.Read != "" && b.Write != "" {
		return nil, errors.New("give either --baseline or --write-baseline, not both")
	}
	path, err := filepath.Abs(b.Read + b.Write)
	if err != nil || b == (Baselines{}) {
		return nil, err
	}
	opened := &baseline{path: path, recording: b.Write != "", counts: map[finding]int{}}
	text, err := source.ReadText(host.OS{}, path)
	switch {
	case opened.recording && (errors.Is(err, fs.ErrNotExist) || err == nil && text == ""):
		return opened, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read the baseline %s: %s", path, source.Reason(err))
	}
	var stored baselineFile
	if err = json.Unmarshal(jsonc.ToJSON([]byte(text)), &stored); err == nil && stored.Format != baselineFormat {
		err = fmt.Errorf(`it lacks "baseline": %d`, baselineFormat)
	}
	switch {
	case err != nil && opened.recording:
		return nil, fmt.Errorf("%s is not a baseline, so it is not replaced: %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline: %w; lint --write-baseline makes one", path, err)
	case !opened.recording:
		for _, entry := range stored.Findings {
			opened.counts[entry.finding] += entry.Count
		}
	}
	return opened, nil
}

// sift drops the accepted ones of a program's diagnostics. The compiler's errors are never accepted.
func (b *baseline) sift(program *model.Program, found []diag.Diagnostic) []diag.Diagnostic {
	files := map[string]*model.File{}
	for file := range program.Files() {
		files[file.Path] = file
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	met, hidesError := map[finding]int{}, false
	found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		file := files[d.Path]
		if file == nil || file.Tree == nil || d.Severity == diag.Error && messages.IsCompilerCode(d.Code) {
			return false
		}
		key := b.findingOf(file, d)
		if met[key]++; b.recording {
			b.counts[key] = max(b.counts[key], met[key]) // each program that uses a file has all its findings
		}
		accepted := met[key] <= b.counts[key]
		hidesError = hidesError || accepted && d.Severity == diag.Error
		return accepted
	})
	// A rule at the level error also fails those that use the file.
	isEcho := func(d diag.Diagnostic) bool { return d.Code == messages.TargetHasErrors.Code }
	if hidesError && !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Severity == diag.Error && !isEcho(d) }) {
		return slices.DeleteFunc(found, isEcho)
	}
	return found
}

func (b *baseline) findingOf(file *model.File, d diag.Diagnostic) finding {
	span := ast.Span{Start: int32(d.Start.Offset), End: int32(d.End.Offset)}
	line, _, _ := strings.Cut(file.Tree.Text(span), "\n")
	hash := sha256.Sum256([]byte(strings.Join(strings.Fields(line), "")))
	key := finding{Code: d.Code, Text: hex.EncodeToString(hash[:2])}
	key.File, _ = cli.Below(filepath.Dir(b.path), d.Path)
	for _, decl := range file.Tree.Decls {
		if decl.Span().Contains(span) && file.SymbolOf(decl) != nil {
			key.Declaration = file.SymbolOf(decl).Name
		}
	}
	return key
}

// save writes a finding on each line, in order, so that changes merge.
func (b *baseline) save() error {
	var lines []string
	for _, key := range slices.SortedFunc(maps.Keys(b.counts), func(x, y finding) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Declaration, y.Declaration), cmp.Compare(x.Code, y.Code), cmp.Compare(x.Text, y.Text))
	}) {
		line, err := json.Marshal(baselineEntry{key, b.counts[key]})
		if err != nil {
			return err
		}
		lines = append(lines, "\n    "+string(line))
	}
	return atomicfile.WriteFile(b.path, fmt.Appendf(nil, "{\n  \"baseline\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineFormat, strings.Join(lines, ",")))
}
