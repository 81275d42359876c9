// Package eval works out, offline, what an ARM template will write. It knows no Bicep.
//
// What only Azure knows, such as the result of reference(), is an *Unknown: the call itself, which flows through
// whatever uses it. A secure value is an *Unknown too, with its value kept behind it. Conditions and loops act on that
// value, and nothing that is rendered shows it.
package eval

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Scope is where a template is deployed. What is left empty is unknown.
type Scope struct {
	TenantID, ManagementGroup, SubscriptionID, ResourceGroup, Location, DeploymentName string
	// Environment is the name of a cloud, as CloudNamed gives it.
	Environment string
}

// Options say where and how a template is deployed.
type Options struct {
	Scope
	// Transparent reports a template whose secure parameters and outputs hide nothing that was not secret already.
	Transparent func(template ojson.Object) bool
	// Substitute, if set, returns the template that is evaluated in place of a nested one.
	Substitute func(template ojson.Object) ojson.Object
	// Cloud, if set, takes the writes and answers the reads.
	Cloud Cloud
	// Strict refuses, as ARM does, a reference() without an API version to what the template does not declare.
	Strict bool
	// Tracer, if set, masks the plain values that share their source with a secret.
	Tracer *Tracer
	// Record fills in Settings, Manner and Unsettled: all that decides a deployment's calls besides the bodies.
	Record bool
	// Known answers the reads of some resources.
	Known Known
	// Now, if set, is the time that utcNow() gives.
	Now string
	// Parsed, if set, keeps the parsed expressions for later evaluations. No two may use it at once.
	Parsed map[string]*armexpr.Expr
}

// Cloud stands in for Azure.
type Cloud interface {
	Get(id string) (ojson.Object, error)
	Put(id string, body ojson.Object) error
	Post(id, action string) (ojson.Value, error)
}

// Deployment is one evaluated template.
type Deployment struct {
	Template  ojson.Object
	Path      string        // the symbols or names of the nested deployments that lead here; empty for the root
	Resources []*Resource   // what the template itself writes, in its order
	Nested    []*Deployment // in the template's order
	Outputs   ojson.Object
	Gaps      []string // what could not be worked out, and why
	// Condition is nil, unless only Azure knows whether the deployment runs.
	Condition ojson.Value

	ID        ojson.Value  // of a nested deployment
	Settings  ojson.Object // of a nested deployment: those that a plain module does not have, such as Complete mode
	Unsettled []Unsettled
	// Undecided has the assertions that only Azure can decide.
	Undecided []Assertion
	// Entry is the index of a nested deployment among the resources of the template around it.
	Entry int

	frame, rereader *frame
}

// Resource is one write. That of an extension has a Type and a Body alone.
type Resource struct {
	ID, Name         ojson.Value
	Type, APIVersion string
	Body             ojson.Object
	// Condition is nil, unless only Azure knows whether the write happens.
	Condition ojson.Value
	// Manner is how it is written: under "options" those of the template, and under "extension" the one that it goes to.
	Manner ojson.Object
}

// Parameter returns the value of a parameter, or nil.
func (d *Deployment) Parameter(name string) ojson.Value { return d.frame.parameters.value(name) }

// Variable returns the value of a variable, or nil.
func (d *Deployment) Variable(name string) ojson.Value { return d.frame.variables.value(name) }

// Deploy evaluates a template. parameters is what a parameters file has under its key "parameters".
func Deploy(template, parameters ojson.Object, options Options) (*Deployment, error) {
	r := newRun(options)
	at, err := rootPlace(template, options)
	if err != nil {
		return nil, err
	}
	f := r.newFrame(template, at, nil)
	given := make(ojson.Object, len(parameters))
	for i, m := range parameters {
		given[i] = m
		if source, ok := ojson.At(m.Value, "expression").(ojson.String); ok {
			v, err := f.env().value(source)
			if err != nil {
				return nil, f.locate(err, "parameter", m.Key)
			}
			given[i].Value = ojson.Object{{Key: "value", Value: v}}
		}
	}
	return f.deploy(given)
}

// Variable returns a variable of a template that is not being deployed.
func Variable(template ojson.Object, name string) (ojson.Value, error) {
	return Function(template, "variables", []ojson.Value{ojson.String(name)})
}

// Function calls a function, such as "ns.name", of a template that is not being deployed.
func Function(template ojson.Object, name string, args []ojson.Value) (ojson.Value, error) {
	r := newRun(Options{Transparent: func(ojson.Object) bool { return true }})
	at, _ := rootPlace(template, Options{})
	v, err := r.newFrame(template, at, nil).env().invoke(name, args)
	if err != nil {
		return nil, err
	}
	if err := armfn.Known(v); errors.Is(err, armfn.ErrUnknown) {
		return nil, errors.New("its value is known only in a deployment")
	} else if err != nil {
		return nil, err
	}
	return v, nil
}

// The limits of one evaluation. A unit of work is about one value visited, or two bytes of a string built.
const (
	maxWork      = 100_000_000
	stepCost     = 10  // a call, a key or an item of the template
	resourceCost = 300 // a resource or a deployment, besides what is in it
	maxCalls     = 200 // user functions inside one another
	maxNesting   = 1000
	maxCopies    = 800 // ARM's
)

var errTooMuchWork = errors.New("evaluating the template takes more than the limit of 10 million steps")

// run is what the deployments of one evaluation share.
type run struct {
	Options
	work int
	// readCount is how many calls have read a resource.
	readCount int
	// ranges has the results of range(), since each use of an item of such a loop makes the call again.
	ranges map[[2]ojson.Int]ojson.Value
	keys   keyIndexes
	// textDiscount is how many times the cost of strings is halved.
	textDiscount uint
	groups       map[string]*Resource       // the resource groups written so far, by key
	nested       map[string]*instance       // the nested deployments that have run, by key
	asked        map[string]bool            // the keys of the resources that were read, and whether Known has them
	partial      map[*ojson.Member]*Unknown // by the first member of each object from Known, the read that gives it
}

func newRun(options Options) *run {
	if options.Parsed == nil {
		options.Parsed = map[string]*armexpr.Expr{}
	}
	return &run{Options: options, groups: map[string]*Resource{}, nested: map[string]*instance{}}
}

// spend fails for good once the limit is passed, so a caller that drops the error meets it again at its next step.
func (r *run) spend(work int) error {
	if r.work += work; r.work > maxWork {
		return errTooMuchWork
	}
	return nil
}

func (f *frame) describe(kind, name string) string {
	if f.result.Path == "" {
		return fmt.Sprintf("%s %q", kind, name)
	}
	return fmt.Sprintf("%s %q of the deployment %q", kind, name, f.result.Path)
}
