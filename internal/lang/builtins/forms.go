package builtins

import (
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// Param is a parameter of one form of a function, for showing.
type Param struct {
	Name              string
	Type              types.Type
	Optional, Repeats bool
}

// Forms returns the parameters of each overload.
func (f *Function) Forms() [][]Param {
	all := make([][]Param, len(f.overloads))
	for i, o := range f.forms() {
		for j, param := range o.params {
			name, _, _ := strings.Cut(strings.Split(o.signature, ", ")[j], " ")
			all[i] = append(all[i], Param{param.name, param.want, strings.ContainsAny(name, "?*"), strings.ContainsAny(name, "+*")})
		}
	}
	return all
}
