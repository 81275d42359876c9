package lower_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// instance is a node, or one item of its loop, under one choice of arms.
type instance struct {
	node   *node
	item   int
	arm    *arm // nil if none is chosen
	absent bool
	input  ojson.Object // what the arm takes from the parameters
	name   string
	id     string
	anchor *instance
	needs  []*instance // what must be deployed first, or what that stands on
}

func (i *instance) symbol() string { return fmt.Sprintf("%s_%d", i.node.name(), i.item) }

// choice is one value for the parameters of a program, and what follows from it.
type choice struct {
	parameters, before ojson.Object
	instances          map[*node][]*instance
	live               []*instance
}

// choose picks the arms. It reports false if a live arm would need an item of an empty loop.
func (p *program) choose() (*choice, bool) {
	c := &choice{instances: map[*node][]*instance{}, before: ojson.Object{{Key: hub, Value: ojson.Object{}}}}
	flags := map[string]bool{"f": p.chance(50), "g": p.chance(50)}
	flags["!f"] = !flags["f"]
	lengths := map[string]int{"": 1, "xs": p.IntN(3), "ys": 1 + p.IntN(2)}
	var inputs ojson.Object
	for _, n := range p.nodes {
		items := ojson.Array{}
		for item := range lengths[n.loop] {
			number := p.IntN(len(n.arms) + map[bool]int{false: 1}[n.hasElse])
			if n.flag != "" {
				number = map[bool]int{false: 1}[flags[n.flag]]
			}
			in := &instance{node: n, item: item, absent: number == len(n.arms)}
			input := ojson.Object{{Key: "arm", Value: ojson.Int(number)}}
			if !in.absent {
				if in.arm = n.arms[number]; !p.resolve(c, in) {
					return nil, false
				}
				input = input.With(fmt.Sprintf("a%d", number), in.input)
			}
			items, c.instances[n] = append(items, input), append(c.instances[n], in)
		}
		if inputs = inputs.With(n.name(), items); n.loop == "" {
			inputs = inputs.With(n.name(), items[0])
		}
	}
	c.parameters = ojson.Object{
		{Key: "in", Value: inputs}, {Key: "f", Value: ojson.Bool(flags["f"])}, {Key: "g", Value: ojson.Bool(flags["g"])},
		{Key: "xs", Value: ojson.Strings([]string{"a", "b"}[:lengths["xs"]])}, {Key: "ys", Value: ojson.Strings([]string{"a", "b"}[:lengths["ys"]])},
	}
	return c, true
}

// resolve works out an instance's identity and inputs, and what must exist beforehand.
func (p *program) resolve(c *choice, in *instance) bool {
	n, a := in.node, in.arm
	own := n.literalName(a) + in.suffix()
	in.input = ojson.Object{
		{Key: "name", Value: ojson.String(own + "g")}, {Key: "group", Value: ojson.String("hub")}, {Key: "no", Value: ojson.Bool(false)},
		{Key: "location", Value: ojson.String("eastus")}, {Key: "routes", Value: ojson.Strings([]string{"r"})},
	}
	links := slices.Clone(a.after)
	for _, r := range a.reads {
		links = append(links, r.link)
	}
	if a.anchor != nil {
		links = append(links, *a.anchor)
	}
	if a.style == derived {
		links = append(links, a.namedBy)
	}
	for _, to := range links {
		if len(c.instances[to.to]) == 0 {
			return false
		}
		if in.input.Get(to.to.name()) == nil {
			in.input = in.input.With(to.to.name(), ojson.Int(p.IntN(len(c.instances[to.to]))))
		}
		in.needs = append(in.needs, c.target(in, to))
	}
	switch in.name = own; {
	case a.byID || a.style == given:
		in.name += "g"
	case a.style == derived:
		in.name += "-" + c.target(in, a.namedBy).name
	}
	in.id = map[bool]string{false: home, true: hub}[a.inHub]
	if a.anchor != nil {
		in.anchor = c.target(in, *a.anchor)
		in.id, in.absent = in.anchor.id, in.anchor.absent
	} else if n.kind == route {
		in.id += "/providers/Microsoft.Network/routeTables/other"
	}
	in.id += [...]string{
		table: "/providers/Microsoft.Network/routeTables/", route: "/routes/",
		lock: "/providers/Microsoft.Authorization/locks/", module: "/providers/Microsoft.Resources/deployments/",
	}[n.kind] + in.name
	if in.input = in.input.With("id", ojson.String(in.id)); in.absent {
		return true
	}
	if c.live = append(c.live, in); a.mode != ast.Deploy {
		c.before = c.before.With(in.id, ojson.Object{{Key: "properties", Value: ojson.Object{
			{Key: "note", Value: ojson.String("old " + own)}, {Key: "kept", Value: ojson.Bool(true)}, {Key: "provisioningState", Value: ojson.String("Succeeded")},
		}}})
	}
	return true
}

func (i *instance) suffix() string {
	if i.node.loop == "" {
		return ""
	}
	return fmt.Sprintf("i%d", i.item)
}

func (c *choice) target(from *instance, to link) *instance {
	if to.sameItem {
		return c.instances[to.to][min(from.item, len(c.instances[to.to])-1)]
	}
	return c.instances[to.to][from.input.Get(to.to.name()).(ojson.Int)]
}

// liveOnly returns the program with only its live arms, and its loops unrolled. It is plain Bicep, but for updates
// and what lies in another group.
func (c *choice) liveOnly(p *program) string {
	var text string
	spell := func(in *instance) speller {
		return speller{
			direct: true, item: in.suffix(),
			given: func(key string) string {
				return strings.ReplaceAll(ojson.Marshal(in.input.Get(key[1:])), `"`, "'")
			},
			instance: func(to link) string {
				if target := c.target(in, to); !target.absent {
					return target.symbol()
				}
				return ""
			},
		}
	}
	for _, in := range c.live {
		a := *in.arm
		if a.inHub && a.mode == ast.Existing {
			a.byID = true
		}
		n := *in.node
		n.arms = slices.Clone(n.arms)
		n.arms[slices.Index(n.arms, in.arm)] = &a
		text += n.keyword() + in.symbol() + " " + typeOf[n.kind] + " " + keywords[a.mode] + "= {\n" + spell(in).body(&n, &a, "") + "\n}\n"
	}
	for _, n := range p.nodes {
		var items []string
		for _, in := range c.instances[n] {
			var reads []string
			for _, r := range summary(n) {
				reads = append(reads, spell(in).read(r))
			}
			items = append(items, "["+strings.Join(reads, ", ")+"]")
		}
		if n.number%3 != 2 {
			text += "output " + n.name() + " array = [" + strings.Join(items, ", ") + "]\n"
		}
	}
	return text
}

// written returns the ids that must be written, in lower case.
func (c *choice) written() (ids []string) {
	for _, in := range c.live {
		if id := in.id; in.node.kind == module {
			group, _, _ := strings.Cut(id, "/providers/")
			ids = append(ids, strings.ToLower(group+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities/"+ojson.StringAt(in.input, "name")))
		} else if in.arm.mode != ast.Existing {
			ids = append(ids, strings.ToLower(id))
		}
	}
	return ids
}

// prerequisites returns the writes that an instance must wait for.
func (i *instance) prerequisites() (writes []*instance) {
	for _, need := range i.needs {
		switch {
		case need.absent:
		case need.arm.mode == ast.Existing:
			writes = append(writes, need.prerequisites()...)
		default:
			writes = append(writes, need)
		}
	}
	return writes
}
