package lint

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("no-hardcoded-env-urls", diag.Warning, "The host {host} exists in only one of Azure's clouds.", "Take it from environment()."),
	text:    checkHosts,
})

type hostLists struct {
	disallowed, excluded []string // in lower case
	shortest             int
	endings              []string // of the disallowed from their last dots on, each once; nil if one has no dot
}

func newHostLists(disallowed, excluded []string) *hostLists {
	tidy := func(hosts []string) (tidied []string) {
		for _, host := range hosts {
			if host != "" {
				tidied = append(tidied, lowerASCII(host))
			}
		}
		return tidied
	}
	lists := &hostLists{disallowed: tidy(disallowed), excluded: tidy(excluded), shortest: math.MaxInt}
	for _, host := range lists.disallowed {
		lists.shortest = min(lists.shortest, len(host))
		if ending := path.Ext(host); !slices.Contains(lists.endings, ending) {
			lists.endings = append(lists.endings, ending)
		}
	}
	if slices.Contains(lists.endings, "") {
		lists.endings = nil
	}
	return lists
}

var defaultHosts = sync.OnceValue(func() *hostLists {
	return newHostLists([]string{
		"azuredatalakeanalytics.net", "azuredatalakestore.net", "batch.core.windows.net", "core.windows.net",
		"database.windows.net", "datalake.azure.net", "gallery.azure.com", "graph.windows.net",
		"login.microsoftonline.com", "management.azure.com", "management.core.windows.net", "vault.azure.net",
	}, []string{"schema.management.azure.com"})
})

func readHostLists(p *pass) *hostLists {
	usual := defaultHosts()
	disallowed := config.Option(p.Config, p.rule.Code, "disallowedhosts", usual.disallowed)
	excluded := config.Option(p.Config, p.rule.Code, "excludedhosts", usual.excluded)
	if slices.Equal(disallowed, usual.disallowed) && slices.Equal(excluded, usual.excluded) {
		return usual
	}
	return newHostLists(disallowed, excluded)
}

// mayBeIn is a quick test, which spares most strings the search for each host.
func (h *hostLists) mayBeIn(text string) bool {
	for dot := strings.IndexByte(text, '.'); dot >= 0; dot = strings.IndexByte(text, '.') {
		for _, ending := range h.endings {
			if end := dot + len(ending); end <= len(text) && strings.EqualFold(text[dot:end], ending) {
				return true
			}
		}
		text = text[dot+1:]
	}
	return h.endings == nil
}

func checkHosts(p *pass, text *ast.String) {
	lists, span := state(p, readHostLists), text.Span()
	if int(span.End-span.Start) < lists.shortest || p.Tree.Params || p.isProse(text) {
		return
	}
	for i := 0; i <= len(text.Holes); i++ {
		part := span
		if i > 0 {
			part.Start = text.Holes[i-1].X.Span().End
		}
		if i < len(text.Holes) {
			part.End = text.Holes[i].X.Span().Start
		}
		// Like Microsoft's, the rule gives up at a long part without a host, so that clean code bases stay clean.
		if int(part.End-part.Start) >= lists.shortest && !p.reportHosts(lists, part) {
			return
		}
	}
}

// isProse reports whether a string is documentation, a type or a path, where a host is never contacted.
func (l *linter) isProse(text *ast.String) bool {
	for n := l.Parent(text); n != nil; n = l.Parent(n) {
		switch n := n.(type) {
		case *ast.Metadata:
			return true
		case *ast.Resource, *ast.Module:
			return n == l.Parent(text)
		case *ast.Decorator:
			call, ok := n.X.(*ast.Call)
			return ok && (call.Name.Name == "description" || call.Name.Name == "metadata")
		}
	}
	return false
}

// reportHosts returns whether a part of a string names a disallowed host, be it excluded or not.
func (p *pass) reportHosts(lists *hostLists, part ast.Span) bool {
	text := p.Tree.Text(part)
	if !lists.mayBeIn(text) {
		return false
	}
	text = lowerASCII(text)
	matches := findHosts(text, lists.disallowed)
	if len(matches) == 0 {
		return false
	}
	excluded, end := findHosts(text, lists.excluded), int32(0)
	for _, match := range matches {
		if match.Start < end {
			continue
		}
		end = match.End
		for len(excluded) > 0 && excluded[0].End <= match.Start {
			excluded = excluded[1:]
		}
		if len(excluded) == 0 || excluded[0].Start >= match.End {
			p.report(ast.Span{Start: part.Start + match.Start, End: part.Start + match.End}, text[match.Start:match.End])
		}
	}
	return true
}

// findHosts returns where hosts stand as whole words, in order and the longest first.
func findHosts(text string, hosts []string) (matches []ast.Span) {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, host := range hosts {
		for end := 0; ; {
			offset := strings.Index(text[end:], host)
			if offset < 0 {
				break
			}
			start := end + offset
			end = start + len(host)
			if !inWord(utf8.DecodeLastRuneInString(text[:start])) && !inWord(utf8.DecodeRuneInString(text[end:])) {
				matches = append(matches, ast.Span{Start: int32(start), End: int32(end)})
			}
		}
	}
	slices.SortFunc(matches, func(a, b ast.Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	return matches
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
