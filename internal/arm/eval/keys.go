package eval

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// keyIndexes finds the members of the large objects that are read again and again, such as a table in a loop.
type keyIndexes map[*ojson.Member]*keyIndex

type keyIndex struct {
	reads  int
	places map[ojson.Value]int
}

// find returns nil where the object must be searched.
func (all *keyIndexes) find(o ojson.Object, key ojson.Value) ojson.Value {
	const large, often, mostKept = 64, 16, 64
	if len(o) < large || key.Kind() != ojson.StringKind {
		return nil
	}
	index := (*all)[&o[0]]
	if index == nil {
		if *all == nil || len(*all) == mostKept {
			*all = keyIndexes{}
		}
		index = &keyIndex{}
		(*all)[&o[0]] = index
	}
	if index.reads++; index.reads == often {
		index.places = make(map[ojson.Value]int, len(o))
		for i, m := range slices.Backward(o) {
			index.places[ojson.String(m.Key)] = i
		}
	}
	if i, found := index.places[key]; found && i < len(o) && ojson.String(o[i].Key) == key { // two objects may start alike
		return o[i].Value
	}
	return nil
}
