package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Unsettled is a part of a deployment that decides what Azure does, and that no Resource shows.
type Unsettled struct {
	Kind  UnsettledKind
	Label string
	// Facts is what is known of it.
	Facts ojson.Object
	// Of a loop: its source, and what one item deploys, or nil if even that cannot be evaluated.
	Source ojson.Object
	Sample *Deployment
}

// UnsettledKind says why a part is Unsettled.
type UnsettledKind string

// The kinds.
const (
	UncountedLoop   UnsettledKind = "loop"     // only Azure knows its count
	FailingResource UnsettledKind = "failing"  // it fails if its condition, which only Azure knows, is true
	ForeignRead     UnsettledKind = "existing" // an extension's resource, whose reads name only its symbol
	AnyOutputs      UnsettledKind = "outputs"  // those of a nested deployment that a read may mean
)

type uncounted struct {
	env    env
	label  string
	source ojson.Object
	parent *instance
	count  ojson.Value
}

// recorded evaluates what ARM does not evaluate as a value, such as a lambda among a resource's options, as far as it can.
func (e env) recorded(source ojson.Value) ojson.Value {
	switch source := source.(type) {
	case ojson.Array:
		return ojson.ArrayOf(source, e.recorded)
	case ojson.Object:
		out := slices.Clone(source)
		for i, m := range source {
			out[i].Value = e.recorded(m.Value)
		}
		return out
	case ojson.String:
		if x, err := e.parse(string(source)); err == nil && isLambda(x) {
			if c, err := e.closure(x); err == nil {
				return c.symbolic()
			}
		}
	}
	return orFailure(e.value(source))
}

func (in *instance) manner(e env) (manner ojson.Object) {
	if !e.Record {
		return nil
	}
	if options := ojson.ObjectAt(in.source, "@options"); len(options) > 0 {
		manner = manner.With("options", e.recorded(options))
	}
	if in.foreign() {
		alias := cmp.Or(ojson.StringAt(in.source, "import"), ojson.StringAt(in.source, "extension"))
		extension := cmp.Or(ojson.At(e.result.Template, "imports", alias), ojson.At(e.result.Template, "extensions", alias))
		manner = manner.With("extension", e.recorded(extension))
	}
	return manner
}

func (in *instance) settings(e env) ojson.Object {
	if !e.Record {
		return nil
	}
	settings := ojson.ObjectAt(e.recorded(in.source.Without("type", "apiVersion", "name", "location", "scope", "subscriptionId",
		"resourceGroup", "condition", "copy", "dependsOn", "resources", "comments", "metadata", "properties")))
	const mode = "mode"
	evaluated := []string{"template", "parameters", "expressionEvaluationOptions"}
	properties, written := in.source.GetFold("properties").(ojson.Object)
	if written {
		properties = ojson.ObjectAt(e.recorded(properties.Without(evaluated...)))
	} else {
		properties = ojson.ObjectAt(orFailure(e.value(in.source.GetFold("properties")))).Without(evaluated...)
	}
	if strings.EqualFold(ojson.StringAt(properties, mode), "Incremental") {
		properties = properties.Without(mode)
	}
	return append(settings, properties...)
}

func mayNameDeployment(name ojson.Value) bool {
	if !isUnknown(name) {
		return false
	}
	sketch := fold(piecesOf(name).sketch())
	return strings.HasSuffix(sketch, "[*]") || strings.Contains(sketch, fold(deploymentType))
}

// recordUnsettled comes last, so that nothing that it evaluates changes the rest.
func (f *frame) recordUnsettled() error {
	if !f.Record {
		return nil
	}
	add := func(kind UnsettledKind, in *instance, facts ojson.Object) {
		f.result.Unsettled = append(f.result.Unsettled, Unsettled{Kind: kind, Label: in.label(), Facts: facts})
	}
	for _, in := range f.instances {
		e := in.env
		switch e.early = false; {
		case !in.live() && in.Condition != nil:
			add(FailingResource, in, ojson.Object{{Key: "condition", Value: in.Condition}})
		case in.live() && in.existing() && in.foreign():
			add(ForeignRead, in, append(in.manner(e), ojson.Text("type", in.Type), ojson.Member{Key: "properties", Value: e.recorded(in.source.GetFold("properties"))}))
		case in.nested != nil && f.readsAnyOutputs && len(in.nested.Outputs) > 0:
			add(AnyOutputs, in, in.nested.Outputs)
		}
	}
	if err := f.spend(0); err != nil {
		return err
	}
	gaps := f.result.Gaps
	for i := 0; i < len(f.uncounted); i++ { // a sample may declare more
		loop := f.uncounted[i]
		f.result.Unsettled = append(f.result.Unsettled, Unsettled{
			Kind: UncountedLoop, Label: loop.label, Facts: ojson.Object{{Key: "count", Value: loop.count}}, Source: loop.source, Sample: f.sample(loop),
		})
	}
	f.result.Gaps = gaps
	return nil
}

// sample evaluates one item of a loop, whose index is not known. Passing the limit of work only costs the sample.
func (f *frame) sample(loop uncounted) *Deployment {
	e, first, work := loop.env, len(f.instances), f.work
	name := ojson.StringAt(loop.source, "copy", "name")
	index := symbol("copyIndex", ojson.String(name))
	e.loops = e.loops.with(name, index).with("", index)
	err := f.declare(e, "", loop.source.Without("copy"), loop.parent)
	for _, in := range f.instances[first:] {
		if err == nil {
			err = in.prepare()
		}
		if in.started = true; err == nil && in.live() {
			err = in.write()
		}
	}
	if f.spend(0) != nil {
		f.work = (work + maxWork) / 2
		return nil
	}
	if err != nil {
		return nil
	}
	sample := &Deployment{Path: f.result.Path, frame: f}
	sample.collect(f.instances[first:])
	return sample
}
