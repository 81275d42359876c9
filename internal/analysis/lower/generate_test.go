package lower_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// The generator makes programs of route tables, their routes, locks on anything, and modules.

type nodeKind int

const (
	table nodeKind = iota
	route
	lock
	module
)

var typeOf = [...]string{
	table:  "'Microsoft.Network/routeTables@2023-11-01'",
	route:  "'Microsoft.Network/routeTables/routes@2023-11-01'",
	lock:   "'Microsoft.Authorization/locks@2020-05-01'",
	module: "'agent.bicep'",
}

var agentModule = map[string]string{"agent.bicep": agentSource, "other.bicep": agentSource + "output other bool = true\n", "table.bicep": tableSource}

const agentSource = `param name string
param note string
resource agent 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: name
  location: 'westus'
  tags: { note: note }
}
output note string = note
`

// tableSource writes what a table's own body would. probe tells the test which id that has.
const tableSource = `param probe string
param name string
param body object
resource table 'Microsoft.Network/routeTables@2023-11-01' = {
  name: name
  location: body.location
  tags: body.tags
  properties: body.properties
}
`

// From this seed on, some arms name a module.
const moduleSeeds = 1_000_000

// node is a declaration. Each refers only to earlier ones.
type node struct {
	number  int
	kind    nodeKind
	loop    string // the parameter that it loops over, or empty
	grid    int    // if not 0, which of two loops that is; the other has one item
	arms    []*arm
	hasElse bool
	flag    string // a parameter that chooses the first arm, and that other nodes share
	inside  *node  // it is nested in every arm of this table
	nested  []*node
}

type nameStyle int

const (
	ownLiteral    nameStyle = iota
	sharedLiteral           // the other arms may have it too
	given                   // from a parameter that lacks it while the arm is dead
	derived                 // from another node's name
)

// scopeStyle is a way to name the hub.
type scopeStyle int

const (
	givenScope scopeStyle = iota
	fixedScope
	chosenScope
	scopeOfResource
	scopeStyles
)

type arm struct {
	mode    ast.Mode
	byID    bool
	module  string // the path that it names, or empty
	inHub   bool
	scoping scopeStyle
	decoy   *link // what a ternary does not choose as the anchor
	style   nameStyle
	namedBy link
	anchor  *link
	reads   []read
	after   []link
}

// link names a node, or an item of its loop.
type link struct {
	to       *node
	sameItem bool // the item at the reader's own index; otherwise the one that a parameter gives
}

type readKind int

const (
	readID readKind = iota
	readName
	readNote
	readKeys
	readInLambda
	readInLoop
	readByAlias
	readByVariable
	readKinds
)

type read struct {
	link
	kind readKind
}

type program struct {
	*rand.Rand
	nodes []*node
}

func (p *program) chance(percent int) bool { return p.IntN(100) < percent }

func generate(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 1))}
	for number := range 3 + p.IntN(5) {
		n := &node{number: number, kind: []nodeKind{table, table, route, route, lock, lock, module}[p.IntN(7)]}
		if p.chance(30) {
			n.loop = []string{"xs", "ys"}[p.IntN(2)]
		}
		if n.kind == route || n.kind == lock {
			anchor := p.link(n, func(other *node) bool { return other.kind == table || n.kind == lock && other.kind != module })
			if anchor == nil {
				n.kind = table
			} else if n.kind == route && anchor.to.loop == "" && anchor.to.number == number-1 && p.chance(60) {
				n.inside, anchor.to.nested = anchor.to, append(anchor.to.nested, n)
			}
		}
		if n.loop != "" && n.inside == nil && p.chance(30) {
			n.grid = 1 + p.IntN(2)
		}
		count := []int{1, 1, 2, 2, 2, 3}[p.IntN(6)]
		if n.hasElse = p.chance(75) || count == 1; n.loop == "" && count == 2 && n.hasElse && p.chance(40) {
			n.flag = []string{"f", "!f", "g"}[p.IntN(3)]
		}
		for range count {
			n.arms = append(n.arms, p.arm(n))
		}
		p.nodes = append(p.nodes, n)
	}
	for _, n := range p.nodes {
		for _, a := range n.arms {
			if seed >= moduleSeeds && a.mode == ast.Deploy && n.nested == nil && p.chance(70) {
				a.module = map[nodeKind]string{table: "table.bicep", module: "other.bicep"}[n.kind]
			}
		}
	}
	return p
}

func (p *program) link(from *node, fits func(*node) bool) *link {
	candidates := slices.DeleteFunc(slices.Clone(p.nodes), func(other *node) bool { return !fits(other) })
	if len(candidates) == 0 {
		return nil
	}
	to := candidates[len(candidates)-1-min(p.IntN(len(candidates)), p.IntN(len(candidates)))]
	return &link{to, to.loop != "" && to.loop == from.loop && p.chance(70)}
}

func (p *program) arm(n *node) *arm {
	a := &arm{style: nameStyle(p.IntN(4))}
	if n.kind != module {
		a.mode = []ast.Mode{ast.Deploy, ast.Deploy, ast.Deploy, ast.Existing, ast.Existing, ast.Update}[p.IntN(6)]
	}
	a.byID = a.mode != ast.Deploy && n.kind != lock && n.inside == nil && p.chance(40)
	a.inHub = (a.byID || n.kind == module || n.kind == table) && p.chance(60)
	a.scoping = scopeStyle(p.IntN(int(scopeStyles)))
	switch {
	case n.inside != nil:
		a.anchor = &link{to: n.inside}
	case n.kind == route && !a.byID:
		a.anchor = p.link(n, func(other *node) bool { return other.kind == table })
	case n.kind == lock:
		a.anchor = p.link(n, func(other *node) bool { return other.kind != module })
	}
	if a.anchor != nil && n.inside == nil && p.chance(25) {
		a.decoy = p.link(n, func(other *node) bool { return other.kind == a.anchor.to.kind })
	}
	if namedBy := p.link(n, (*node).isSure); a.style == derived && namedBy != nil && !a.byID {
		a.namedBy = *namedBy
	} else if a.style == derived {
		a.style = given
	}
	for range p.IntN(3) {
		if to := p.link(n, func(*node) bool { return true }); to != nil && a.mode != ast.Existing {
			a.reads = append(a.reads, p.read(*to))
		}
	}
	if after := p.link(n, func(*node) bool { return true }); after != nil && a.mode != ast.Existing && p.chance(25) {
		a.after = append(a.after, *after)
	}
	return a
}

func (p *program) read(to link) read {
	r := read{to, readKind(p.IntN(int(readKinds)))}
	switch {
	case r.kind == readKeys && (to.to.kind == module || !to.to.isSure()), r.kind >= readByAlias && to.to.loop != "":
		r.kind = readNote
	case r.kind == readID && to.to.kind == module:
		r.kind = readName
	}
	return r
}

// isSure reports whether one of a node's arms is always live.
func (n *node) isSure() bool {
	return n.hasElse && !slices.ContainsFunc(n.arms, func(a *arm) bool { return a.anchor != nil && !a.anchor.to.isSure() })
}

func (n *node) name() string { return fmt.Sprintf("n%d", n.number) }

func (n *node) path() string {
	if n.inside != nil {
		return n.inside.name() + "::" + n.name()
	}
	return n.name()
}

// speller says how the parts of a body are written: with arms and loops, or for one live arm.
type speller struct {
	instance func(link) string // empty for what is absent
	given    func(key string) string
	item     string // the index in a name
	direct   bool   // there are no aliases and no variables
}

func (s speller) read(r read) string {
	instance, sure := s.instance(r.link), r.to.isSure() || s.direct
	if instance == "" {
		return "'none'"
	}
	path := [...]string{readID: "id", readName: "name", readKeys: "listKeys().keys[0].value", readKinds: ""}[r.kind]
	if path == "" {
		if path = "properties.note"; r.to.kind == module {
			path = "outputs.note"
		}
	}
	switch {
	case s.direct:
	case r.kind == readByVariable:
		return r.to.name() + "Note"
	case r.kind == readByAlias:
		instance = r.to.name() + "Alias"
	}
	text := instance + "." + path
	if !sure {
		text = "(" + instance + ".?" + path + " ?? 'none')"
	}
	if r.kind == readInLambda {
		return "first(map(range(0, 2), f => " + text + "))"
	}
	if r.kind == readInLoop && !s.direct {
		return "first([for (f, g) in range(0, 2): if (g == 1) " + text + "])"
	}
	return text
}

// literalName returns an arm's name, or the start of it, before the index of its item.
func (n *node) literalName(a *arm) string {
	if a.style == sharedLiteral {
		return n.name()
	}
	return fmt.Sprintf("%sa%d", n.name(), slices.Index(n.arms, a))
}

func (s speller) body(n *node, a *arm, key string) string {
	var lines []string
	name := "'" + n.literalName(a) + s.item + "'"
	switch a.style {
	case given:
		name = s.given(key + ".name")
	case derived:
		name = "'" + n.literalName(a) + s.item + "-${" + s.instance(a.namedBy) + ".name}'"
	}
	viaModule := n.kind == table && a.module != "" && !s.direct
	if a.byID {
		lines = append(lines, "id: "+s.given(key+".id"))
	} else if !viaModule {
		lines = append(lines, "name: "+name)
	}
	if a.inHub && !a.byID {
		lines = append(lines, "scope: "+s.scope(a, key))
	}
	if a.anchor != nil && (n.inside == nil || s.direct) {
		anchor := s.instance(*a.anchor)
		if a.decoy != nil && !s.direct {
			anchor = key + ".no ? " + s.instance(*a.decoy) + " : " + anchor
		}
		lines = append(lines, map[nodeKind]string{route: "parent: ", lock: "scope: "}[n.kind]+anchor)
	}
	note := "'" + n.literalName(a)
	for _, r := range a.reads {
		note += " ${" + s.read(r) + "}"
	}
	switch note += "'"; {
	case n.kind == module:
		lines = append(lines, "params: { name: "+s.given(key+".name")+", note: "+note+" }")
	case viaModule:
		dot := strings.LastIndexByte(key, '.')
		lines = append(lines, "params: { probe: "+key[:dot]+".?"+key[dot+1:]+".id ?? '', name: "+name+", body: { location: "+key+".location, tags: { name: "+key+".name }, "+
			"properties: { note: "+note+", routes: [for f in "+key+".routes: { name: f }] } } }")
	case a.mode == ast.Deploy && n.kind == table:
		lines = append(lines, "location: "+s.given(key+".location"), "tags: { name: "+s.given(key+".name")+" }",
			"properties: { note: "+note+", routes: [for f in "+s.given(key+".routes")+": { name: f }] }")
	case a.mode != ast.Existing:
		lines = append(lines, "properties: { note: "+note+" }")
	}
	for _, after := range a.after {
		if instance := s.instance(after); instance != "" {
			lines = append(lines, "dependsOn: ["+instance+"]")
		}
	}
	return strings.Join(lines, "\n")
}

func (s speller) scope(a *arm, key string) string {
	switch given := "resourceGroup(" + s.given(key+".group") + ")"; {
	case s.direct || a.scoping == givenScope:
		return given
	case a.scoping == chosenScope:
		return key + ".no ? resourceGroup() : " + given
	case a.scoping == scopeOfResource:
		return "resourceGroup(inHub)"
	}
	return "resourceGroup('hub')"
}

// item returns one item of a node's loop.
func (n *node) item(index string) string {
	return n.path() + [...]string{"[" + index + "]", "[" + index + "][0]", "[0][" + index + "]"}[n.grid]
}

var keywords = [...]string{ast.Deploy: "", ast.Existing: "existing ", ast.Update: "update "}

func (n *node) keyword() string {
	if n.kind == module {
		return "module "
	}
	return "resource "
}

// declaration returns a node with its arms. in.NAME, or its item, says which arm is live and has what that arm needs.
func (n *node) declaration() string {
	input, s := "in."+n.name(), speller{given: func(key string) string { return key }}
	if n.loop != "" {
		input, s.item = input+"[i]", "i${i}"
	}
	var arms []string
	for i, a := range n.arms {
		key := fmt.Sprintf("%s.a%d", input, i)
		s.instance = func(to link) string {
			switch {
			case to.to.loop == "":
				return to.to.path()
			case to.sameItem:
				return to.to.item("i")
			}
			return to.to.item(key + "." + to.to.name())
		}
		text := "{\n" + s.body(n, a, key)
		for _, nested := range n.nested {
			text += "\n" + nested.declaration()
		}
		if text += "\n}"; len(n.arms) > 1 {
			text = keywords[a.mode] + text
		}
		if a.module != "" {
			text = "module '" + a.module + "' " + text
		}
		switch {
		case i == len(n.arms)-1 && n.hasElse:
		case n.flag != "":
			text = "if (" + n.flag + ") " + text
		default:
			text = fmt.Sprintf("if (%s.arm == %d) %s", input, i, text)
		}
		arms = append(arms, text)
	}
	value, head := strings.Join(arms, " else "), n.keyword()+n.name()+" "+typeOf[n.kind]+" "
	if n.inside != nil {
		head = "resource " + n.name() + " 'routes' "
	}
	if n.grid == 1 {
		value = "[for j in range(0, 1): " + value + "]"
	}
	if n.loop != "" {
		value = "[for (x, i) in " + n.loop + ": " + value + "]"
	}
	if n.grid == 2 {
		value = "[for j in range(0, 1): " + value + "]"
	}
	if len(n.arms) == 1 {
		head += keywords[n.arms[0].mode]
	}
	return head + "= " + value
}

// summary returns the reads that the outputs make of each node.
func summary(n *node) []read {
	reads := []read{{link{n, true}, readName}, {link{n, true}, readNote}}
	if n.kind != module {
		reads = append(reads, read{link{n, true}, readID})
	}
	return reads
}

func (p *program) String() string {
	text := "param in object\nparam f bool\nparam g bool\nparam xs array\nparam ys array\n" +
		"resource inHub " + typeOf[table] + " existing = { id: '${subscription().id}/resourceGroups/hub/providers/Microsoft.Network/routeTables/any' }\n"
	for _, n := range p.nodes {
		if n.inside == nil {
			text += n.declaration() + "\n"
		}
		s := speller{instance: func(link) string { return map[bool]string{false: n.path(), true: n.item("i")}[n.loop != ""] }}
		var reads []string
		for _, r := range summary(n) {
			reads = append(reads, s.read(r))
		}
		switch item := "[" + strings.Join(reads, ", ") + "]"; {
		case n.number%3 == 2: // some are read by nothing
		case n.loop != "":
			text += "output " + n.name() + " array = [for (x, i) in " + n.loop + ": " + item + "]\n"
		default:
			text += "output " + n.name() + " array = [" + item + "]\n"
		}
		if n.loop == "" {
			text += "var " + n.name() + "Alias = " + n.path() + "\nvar " + n.name() + "Note = " + s.read(read{link{to: n}, readNote}) + "\n"
		}
	}
	return text
}
