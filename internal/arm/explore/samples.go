package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The scope that witnesses are run in, and that their ids lie in.
const (
	sampleSubscription = "00000000-0000-0000-0000-000000000001"
	sampleGroup        = "rg"
	sampleLocation     = "westus"
	sampleGroupID      = "/subscriptions/" + sampleSubscription + "/resourceGroups/" + sampleGroup
	// notEmpty is what a witness has for a secure value.
	notEmpty = "not-empty"
)

// maxSample bounds the length of a text or an array that is made up.
const maxSample = 4096

func numbered(name string, i int) string {
	if i == 0 {
		return name
	}
	return name + strconv.Itoa(i+1)
}

func sampleID(name string) string {
	return sampleGroupID + "/providers/Example.Provider/things/" + name
}

// word is a text that tells which input it is.
func (in *input) word() string { return in.wordOf(maxWord) }

const maxWord = 20

// wordOf is word with a length that is no more than most.
func (in *input) wordOf(most int64) string {
	if in.secure {
		return notEmpty[:min(int64(len(notEmpty)), most)]
	}
	letters := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(in.name))
	if letters == "" {
		letters = "x"
	}
	number := numbered("", in.item)
	word := letters[:max(0, min(int64(len(letters)), most-int64(len(number))))] + number
	return word[:min(int64(len(word)), most)]
}

func (in *input) harmlessText() string {
	low, high := in.schema.lengths()
	name, id := strings.TrimSuffix(strings.ToLower(in.name), "s"), sampleID(in.word())
	switch n := int64(len(id)); {
	case in.secure:
	case strings.HasSuffix(name, "resourceid") && n >= low && n <= high:
		return id
	case strings.HasSuffix(name, "subscriptionid") && low <= 36 && high >= 36:
		return sampleSubscription
	}
	return in.textOf(min(max(int64(len(in.word())), low), high))
}

func (in *input) textOf(length int64) string {
	length = max(0, min(length, maxSample))
	word := in.wordOf(length)
	return word + strings.Repeat("x", int(length)-len(word))
}

// clues are the constants in some conditions.
type clues struct {
	texts   []string
	numbers []int64
	seen    map[*term]bool
}

// maxClues bounds each kind of them.
const maxClues = 24

func (c *clues) number(n int64) {
	if moderate(n) && len(c.numbers) < 3*maxClues && !slices.Contains(c.numbers, n) {
		c.numbers = append(c.numbers, n)
	}
}

func (c *clues) constant(v ojson.Value) {
	switch v := v.(type) {
	case ojson.String:
		if len(c.texts) < maxClues && !slices.Contains(c.texts, string(v)) {
			c.texts = append(c.texts, string(v))
		}
	case ojson.Int:
		c.around(int64(v))
	case ojson.Array:
		for _, item := range v {
			c.constant(item)
		}
	case ojson.Object:
		for _, m := range v {
			c.constant(ojson.String(m.Key))
		}
	}
}

func (c *clues) around(n int64) {
	c.number(n)
	c.number(n + 1)
	c.number(n - 1)
}

func (c *clues) expr(x *armexpr.Expr) {
	if x.Kind == armexpr.String {
		c.constant(ojson.String(x.Text))
	}
	for _, item := range x.Items {
		c.expr(item)
	}
}

func (w *world) collect(c *clues, t *term, in *input) {
	if c.seen[t] || t.remote {
		return
	}
	c.seen[t] = true
	switch {
	case t.value != nil:
		c.constant(t.value)
	case t.form == object:
		c.constant(objectOf(t.keys, mapped(t.args, knownPart)))
	case !slices.Contains(w.inputsIn(t), in):
		c.constant(w.valueOf(t))
	case t.body != nil:
		c.expr(t.body)
		w.collect(c, t.args[0], in)
	default:
		for _, arg := range t.args {
			w.collect(c, arg, in)
		}
	}
}

// candidates returns settings of an input that may satisfy some conditions, the plainest first.
func (w *world) candidates(in *input, conditions []lit) (all []setting) {
	c := &clues{seen: map[*term]bool{}}
	for _, l := range conditions {
		switch a := w.atomOf(l); {
		case a.role == atMost:
			c.around(a.bound)
		case a.role == equals && a.subject == in.term && l.IsPos() && !in.secure:
			all = append(all, setting{value: a.other.value})
		case a.role == equals && l.IsPos():
			c.constant(a.other.value)
		}
	}
	for _, l := range conditions {
		w.collect(c, w.atomOf(l).subject, in)
	}
	c.around(1)
	low, high := in.schema.lengths()
	switch in.term.likelyKind() {
	case ojson.BoolKind:
		all = append(all, setting{value: ojson.Bool(true)}, setting{value: ojson.Bool(false)})
	case ojson.IntKind:
		for _, n := range c.numbers {
			if n >= in.schema.low && n <= in.schema.high {
				all = append(all, setting{value: ojson.Int(n)})
			}
		}
	case ojson.ArrayKind, ojson.ObjectKind:
		for _, n := range slices.Sorted(slices.Values(c.numbers)) {
			if n >= low && n <= min(high, maxCopies) {
				all = append(all, setting{size: int(n)})
			}
		}
		for _, text := range c.texts {
			if in.schema.items == nil && in.schema.allowed == nil && in.used == ojson.ArrayKind && low <= 1 && !in.secure {
				all = append(all, setting{value: ojson.Array{ojson.String(text)}})
			}
		}
	default:
		for _, text := range in.texts(c) {
			if n := int64(armfn.TextLength(text)); n >= low && n <= high {
				all = append(all, setting{value: ojson.String(text)})
			}
		}
	}
	return all
}

// texts returns strings to try. None for a secure input is taken from the source.
func (in *input) texts(c *clues) []string {
	word := in.word()
	texts := []string{word, "", word + strconv.Itoa(in.number), word + "/" + word, sampleID(word), sampleID(word + strconv.Itoa(in.number)),
		sampleID(word) + "/parts/" + word}
	for _, n := range c.numbers {
		texts = append(texts, in.textOf(n))
	}
	if in.secure {
		return append(texts, "{}")
	}
	for _, text := range c.texts {
		texts = append(texts, text, text+word, word+text, word+text+word, strings.ToUpper(text))
		if strings.Contains(text, "*") {
			// The shape of an id.
			id := strings.Replace(strings.ReplaceAll(text, "*", word), "/subscriptions/"+word, "/subscriptions/"+sampleSubscription, 1)
			texts = append(texts, id, sampleGroupID+"/"+id)
		}
		for _, n := range c.numbers {
			if len(text) != 1 || n <= 0 || n >= 16 {
				continue
			}
			start := strings.Repeat(word+text, int(n))
			if text == "/" && n > 2 {
				// So many parts are those of an id, whose subscription ARM wants to be a GUID.
				start = strings.Join(strings.Split(sampleID(word)+strings.Repeat("/parts/"+word, 4), "/")[:n], "/") + "/"
			}
			texts = append(texts, start+word, start+word+strconv.Itoa(in.number))
		}
	}
	if len(c.texts) > 1 {
		texts = append(texts, strings.Join(c.texts, ""), strings.Join(c.texts, word), c.texts[1]+word+c.texts[0])
	}
	return append(texts, "1", "true", "{}", "[]", "10.0.0.0/16", "https://example.invalid/"+word, "2030-01-01T00:00:00Z", "P1D", "e30=")
}
