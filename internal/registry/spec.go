package registry

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

const maxSpecName = 90

// parseSpec reads SUBSCRIPTION/GROUP/NAME:VERSION.
func parseSpec(address, cacheRoot string) (Reference, *Problem) {
	text := "ts:" + address
	parts := strings.Split(address, "/")
	name, version, _ := strings.Cut(parts[len(parts)-1], ":")
	if len(parts) != 3 || parts[0] == "" || parts[1] == "" || name == "" || version == "" {
		return Reference{}, problem(messages.BadSpecReference, text)
	}
	subscription, group := parts[0], parts[1]
	if !isGUID(subscription) {
		return Reference{}, problem(messages.BadSpecSubscription, subscription, text)
	}
	for _, part := range []struct {
		value        string
		tooLong, bad *messages.Message
	}{
		{group, messages.SpecGroupTooLong, messages.BadSpecGroup},
		{name, messages.SpecNameTooLong, messages.BadSpecName},
		{version, messages.SpecVersionTooLong, messages.BadSpecVersion},
	} {
		if utf8.RuneCountInString(part.value) > maxSpecName {
			return Reference{}, problem(part.tooLong, text)
		}
		if strings.HasSuffix(part.value, ".") || strings.ContainsFunc(part.value, isBarredFromSpecName) {
			return Reference{}, problem(part.bad, part.value, text)
		}
	}
	return Reference{
		Kind: Spec,
		Dir:  filepath.Join(cacheRoot, strings.ToLower(filepath.Join("ts", subscription, group, name, version))),
		SpecID: "/subscriptions/" + subscription + "/resourceGroups/" + group +
			"/providers/Microsoft.Resources/templateSpecs/" + name + "/versions/" + version,
		text: text,
	}, nil
}

func isBarredFromSpecName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.()", r)
}

func isGUID(text string) bool {
	if len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		text = strings.Replace(text, "-", "", 4)
	}
	return len(text) == 32 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// SpecTemplate returns the ARM template in the cached file of a template spec, which holds the whole resource.
func SpecTemplate(spec ojson.Object) (ojson.Object, bool) {
	properties, _ := spec.Get("properties").(ojson.Object)
	template, ok := properties.Get("mainTemplate").(ojson.Object)
	return template, ok
}
