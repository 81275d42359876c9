package lint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const recentVersionsRule = "use-recent-api-versions"

var unknownAPIVersion = messages.Rule(recentVersionsRule, config.Off,
	"{type} has no known API version {version}.", `Check its spelling, or run "bicepx types update" if it is new.`)

var _ = register(&rule{
	Message: messages.Rule(recentVersionsRule, config.Off, "The API version {version} of {type} {reason}.", "Use one of: {versions}."),
	resource: func(p *pass, arm *model.Arm) {
		owner := arm.Owner
		if !owner.IsAzure() || arm != owner.Block.Arms[0] {
			return
		}
		written := owner.Decl.(*ast.Resource).Type
		at := written.Span() // a nested resource may take its version from its parent
		if offset := strings.LastIndexByte(p.source(written), '@'); offset >= 0 {
			at = ast.Span{Start: at.Start + int32(offset) + 1, End: at.End - 1}
		}
		p.checkAPIVersion(owner.Block.Type.Name, at)
	},
	call: func(p *pass, call *ast.Call) {
		if !p.readsByID(call) || len(call.Args) < 2 {
			return
		}
		version, _ := p.Constant(call.Args[1])
		name := types.ResourceName{Type: p.typeOfID(call.Args[0]), Version: version}
		if _, valid := parseAPIVersion(version); valid && name.Type != "" && !p.checkAPIVersion(name, call.Span()) {
			p.reportAs(unknownAPIVersion, call.Span(), name.Type, version)
		}
	},
})

// typeOfID returns the type of the resource that the first argument of reference() or a list function names, or "".
func (p *pass) typeOfID(id ast.Expr) string {
	if written := p.writtenType(id); written != "" {
		return written
	}
	if selection, ok := id.(*ast.Select); ok && p.SymbolOf(selection.X).IsAzure() {
		return azureType(p.SymbolOf(selection.X))
	}
	spell := func(name ast.Expr) string {
		if text, fixed := p.Constant(name); fixed {
			return text
		}
		return namePattern(name)
	}
	return state(p, func(p *pass) map[string]string {
		byName := map[string]string{}
		eachArm(p.Resources, func(arm *model.Arm) {
			if name := arm.Body.Value("name"); name != nil {
				byName[spell(name)] = cmp.Or(byName[spell(name)], azureType(arm.Owner))
			}
		})
		return byName
	})[spell(id)]
}

type apiVersion struct {
	text    string
	date    time.Time
	preview bool
}

func parseAPIVersion(text string) (apiVersion, bool) {
	end := min(len(text), len(time.DateOnly))
	date, err := time.Parse(time.DateOnly, text[:end])
	return apiVersion{strings.ToLower(text), date, end < len(text)}, err == nil
}

// checkAPIVersion reports a version that better ones have replaced. It returns whether the catalog has the version.
func (p *pass) checkAPIVersion(name types.ResourceName, at ast.Span) bool {
	var known []apiVersion
	for _, text := range p.azure.Versions(name.Type) {
		if version, valid := parseAPIVersion(text); valid {
			known = append(known, version)
		}
	}
	used, _ := parseAPIVersion(name.Version)
	if !slices.Contains(known, used) {
		return false
	}
	maxAge := max(0, config.Option(p.Config, recentVersionsRule, "maxAgeInDays", 730))
	grace := max(0, config.Option(p.Config, recentVersionsRule, "gracePeriodInDays", 90))
	today := p.now().UTC().Truncate(24 * time.Hour)
	oldest := today.AddDate(0, 0, -maxAge)
	isTooNew := func(version apiVersion) bool { return grace > 0 && version.date.After(today.AddDate(0, 0, -grace)) }
	if isTooNew(used) {
		return true
	}
	acceptable := acceptableVersions(slices.DeleteFunc(known, isTooNew), oldest)
	if slices.Contains(acceptable, used.text) {
		return true
	}
	reason := "is a preview that a stable one has followed"
	if used.date.Before(oldest) {
		reason = "is more than " + strconv.Itoa(maxAge) + " days old"
	}
	p.report(at, name.Version, name.Type, reason, strings.Join(acceptable, ", "))
	return true
}

// acceptableVersions returns, newest first, the recent versions and the last stable one, but no preview that a stable
// version has followed. If none is stable or recent, it returns the last preview.
func acceptableVersions(known []apiVersion, oldest time.Time) (acceptable []string) {
	slices.SortFunc(known, func(a, b apiVersion) int { return cmp.Or(b.date.Compare(a.date), cmp.Compare(a.text, b.text)) })
	lastStable := slices.IndexFunc(known, func(version apiVersion) bool { return !version.preview })
	for i, version := range known {
		recent := !version.date.Before(oldest)
		switch {
		case !version.preview && (recent || i == lastStable),
			version.preview && recent && (lastStable < 0 || i < lastStable),
			lastStable < 0 && version.date.Equal(known[0].date):
			acceptable = append(acceptable, version.text)
		}
	}
	return acceptable
}
