package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// twin returns another entry for the same resource, if both are sure to be live. ARM takes such a pair, of which one or
// both are existing, only while nothing has to choose between them.
func (in *instance) twin() *instance {
	if _, known := in.ID.(ojson.String); !known || in.condition != ojson.Bool(true) {
		return nil
	}
	f := in.env.frame
	for _, other := range f.addressed[f.key(in.ID)] {
		if other != in && other.condition == ojson.Bool(true) {
			return other
		}
	}
	return nil
}

func (in *instance) declaredTwice(twin *instance) error {
	return fmt.Errorf("%q and %q are both %s, and ARM refuses to use a resource that is declared twice", in.label(), twin.label(), Text(in.ID))
}

// refuseTwins is for the resources that another depends on.
func refuseTwins(dependencies []*instance) error {
	for _, in := range dependencies {
		if twin := in.twin(); twin != nil {
			return in.declaredTwice(twin)
		}
	}
	return nil
}

// refuseTwinRead is for a read by symbol. Only an output may make one, and not of an existing resource that is also written.
func (e env) refuseTwinRead(args []ojson.Value) error {
	if len(args) == 0 || args[0].Kind() != ojson.StringKind {
		return nil
	}
	found := e.addressed[e.key(args[0])]
	if len(found) == 0 || !strings.EqualFold(found[0].symbol, ojson.StringAt(args[0])) {
		return nil
	}
	in := found[0]
	twin := in.twin()
	if twin == nil {
		return nil
	}
	byResource := slices.ContainsFunc(in.env.instances, func(reader *instance) bool { return reader.started })
	if byResource || !twin.existing() {
		return in.declaredTwice(twin)
	}
	return nil
}
