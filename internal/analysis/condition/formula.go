package condition

// Formula is the meaning of an expression, in one [Table]. Its lowest bit negates it.
type Formula uint32

// The two formulas that depend on nothing.
const (
	True Formula = iota
	False
)

// Not returns the negation.
func (f Formula) Not() Formula { return f ^ 1 }

// decision is atom ? then : otherwise. The later atoms come first, and then is never a negation.
type decision struct {
	atom            int
	then, otherwise Formula
}

// maxProducts bounds the work, which can be exponential. Past it, a conjunction is one more atom.
const maxProducts = 1 << 16

// And returns the formula that holds where both do. They exclude each other if that is False.
func (t *Table) And(a, b Formula) Formula {
	switch a, b = min(a, b), max(a, b); {
	case a == True || a == b:
		return b
	case a == False || a == b.Not():
		return False
	}
	product, seen := t.products[[2]Formula{a, b}]
	if seen {
		return product
	}
	if len(t.products) >= maxProducts {
		return t.atom(atom{}, a, b)
	}
	first := max(t.decisions[a/2].atom, t.decisions[b/2].atom)
	aThen, aElse := t.split(a, first)
	bThen, bElse := t.split(b, first)
	product = t.decide(first, t.And(aThen, bThen), t.And(aElse, bElse))
	t.products[[2]Formula{a, b}] = product
	return product
}

// Or returns the formula that holds where either does.
func (t *Table) Or(a, b Formula) Formula { return t.And(a.Not(), b.Not()).Not() }

// Implies reports whether b is sure to hold where a does.
func (t *Table) Implies(a, b Formula) bool { return t.And(a, b.Not()) == False }

func (t *Table) choose(test, then, otherwise Formula) Formula {
	return t.Or(t.And(test, then), t.And(test.Not(), otherwise))
}

// split returns what is left of a formula if an atom holds, and if it does not.
func (t *Table) split(f Formula, atom int) (then, otherwise Formula) {
	if d := t.decisions[f/2]; d.atom == atom {
		return d.then ^ f&1, d.otherwise ^ f&1
	}
	return f, f
}

func (t *Table) decide(atom int, then, otherwise Formula) Formula {
	if then == otherwise {
		return then
	}
	sign := then & 1
	d := decision{atom, then ^ sign, otherwise ^ sign}
	formula, seen := t.known[d]
	if !seen {
		formula = Formula(2 * len(t.decisions))
		t.decisions, t.known[d] = append(t.decisions, d), formula
	}
	return formula ^ sign
}
