package test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// What a test has unless it says otherwise.
const (
	zeroID    = "00000000-0000-0000-0000-000000000000"
	fixedName = "test"
	fixedTime = "2025-01-01T00:00:00Z"
)

func fixedScope(level types.Scope) eval.Scope {
	scope := eval.Scope{TenantID: zeroID, Location: "westeurope", DeploymentName: fixedName, Environment: "AzureCloud"}
	switch level {
	case types.ResourceGroupScope:
		scope.SubscriptionID, scope.ResourceGroup = zeroID, fixedName
	case types.SubscriptionScope:
		scope.SubscriptionID = zeroID
	case types.ManagementGroupScope:
		scope.ManagementGroup = fixedName
	}
	return scope
}

// target is a file under test, compiled once for all its tests.
type target struct {
	file     *model.File
	template ojson.Object
	types    snapshot.Types
	secure   map[string]types.Candidates // the types of the parameters that hold a secret
}

func (s *suite) prepareTarget(file *model.File) {
	if file == nil || s.targets[file] != nil {
		return
	}
	s.targets[file] = sync.OnceValues(func() (*target, error) {
		t := &target{file: file, template: file.JSON(), types: snapshot.TypesOf(file, s.Azure), secure: map[string]types.Candidates{}}
		secrets := types.Secrets{InVariants: true}
		for _, parameter := range file.Parameters {
			if parameter.Secure {
				t.secure[parameter.Name] = types.Candidates{&types.String{Flags: types.Secure}}
			} else if parameter.HoldsSecret(&secrets) {
				t.secure[parameter.Name] = types.Candidates{}.With(parameter.Type)
			}
		}
		s.Coverage.expect(file)
		if t.template != nil {
			return t, nil
		}
		text, err := driver.TemplateOf(file)
		if err != nil {
			return nil, err
		}
		template, err := ojson.Parse(text)
		t.template = ojson.ObjectAt(template)
		return t, err
	})
}

// setting is the body of a test.
type setting struct {
	snapshot.Taker
	parameters ojson.Object
	fails      string
}

func (t *target) read(body ojson.Value) (s setting, err error) {
	if ojson.ObjectAt(body) == nil && eval.Decided(body) == nil {
		return s, errors.New("its properties are not known offline")
	}
	s.Scope, s.Types, s.Now, s.Known = snapshot.Scope(fixedScope(t.file.TargetScope)), t.types, fixedTime, eval.Known{}
	texts := map[string]*string{
		"fails": &s.fails, "tenantId": &s.Scope.TenantID, "managementGroupId": &s.Scope.ManagementGroup, "subscriptionId": &s.Scope.SubscriptionID,
		"resourceGroup": &s.Scope.ResourceGroup, "location": &s.Scope.Location, "deploymentName": &s.Scope.DeploymentName,
		"cloud": &s.Scope.Environment, "time": &s.Now,
	}
	for _, m := range ojson.ObjectAt(body) {
		switch text := texts[m.Key]; {
		case ojson.IsNull(m.Value) && m.Key != "fails":
		case text != nil:
			if *text = ojson.StringAt(m.Value); *text == "" {
				return s, fmt.Errorf("%s must be a string that is not empty, and is known offline", m.Key)
			}
		case m.Key != "params" && m.Key != "known":
			return s, fmt.Errorf("a test has no property %q", m.Key)
		case m.Value.Kind() != ojson.ObjectKind:
			return s, fmt.Errorf("%s must be an object whose keys are known offline", m.Key)
		}
	}
	for _, m := range ojson.ObjectAt(body, "params") {
		s.parameters = append(s.parameters, ojson.Member{Key: m.Key, Value: ojson.Object{{Key: "value", Value: m.Value}}})
	}
	for _, m := range ojson.ObjectAt(body, "known") {
		if err := s.Known.Add(m.Key, m.Value); err != nil {
			return s, fmt.Errorf("known: %w", err)
		}
	}
	now, err := time.Parse(time.RFC3339, s.Now)
	if err != nil {
		return s, fmt.Errorf("time must be written like %s", fixedTime)
	}
	s.Now = now.UTC().Format(time.RFC3339Nano)
	s.Scope.Environment, err = eval.CloudNamed(s.Scope.Environment)
	return s, err
}

func (s *suite) deploy(c *testCase, values evaluator) {
	decl := c.symbol.Decl.(*ast.Test)
	t, err := s.targets[s.file.Targets[decl]]()
	if err != nil {
		c.fail(err.Error())
		return
	}
	body, err := values.of(decl.Value)
	if err != nil {
		c.fail("it cannot be evaluated: " + err.Error())
		return
	}
	for _, m := range ojson.ObjectAt(body, "params") {
		t.secure[m.Key].MapSecrets(m.Value, func(secret ojson.Value) ojson.Value {
			c.secrets = appendTexts(c.secrets, secret)
			return secret
		})
	}
	given, err := t.read(body)
	if err != nil {
		c.fail(err.Error())
		return
	}
	given.Parsed = values.parsed
	taken, err := given.Take(t.template, given.parameters)
	switch {
	case err == nil && given.fails != "":
		c.fail(fmt.Sprintf("the deployment succeeds, and is meant to fail with %q", given.fails))
	case err == nil:
		s.Coverage.note(t.file, taken.Deployment())
		c.succeed(taken)
	case given.fails == "":
		c.fail("the deployment fails: "+err.Error(), comparedIn(err)...)
		c.Cause = t.causeOf(err)
	case !strings.Contains(err.Error(), given.fails):
		c.fail("the deployment fails in another way", "wanted: "+given.fails, "got:    "+err.Error())
		c.Cause = t.causeOf(err)
	default:
		c.value = ojson.Object{ojson.Text("error", err.Error())}
	}
}

func (c *testCase) succeed(taken *snapshot.Snapshot) {
	for queue := []*eval.Deployment{taken.Deployment()}; len(queue) > 0; queue = append(queue[1:], queue[0].Nested...) {
		if undecided := queue[0].Undecided; len(undecided) > 0 {
			c.fail(fmt.Sprintf("the assertion %q depends on what only Azure knows", undecided[0].Name), needs(undecided[0].Value)...)
			return
		}
	}
	if len(c.symbol.Uses) == 0 {
		return
	}
	writes := taken.Writes()
	var resources ojson.Value = writes
	// A list that may lack an item, or have one too many, would let a count pass that is wrong.
	if len(taken.Diagnostics) > 0 {
		resources = eval.NotKnown(strings.TrimSpace(taken.Diagnostics[0]))
	} else if i := slices.IndexFunc(writes, func(r ojson.Value) bool { return ojson.At(r, "condition") != nil }); i >= 0 {
		resources = eval.NotKnown("the condition of "+taken.Resources[i].ID(), ojson.At(writes[i], "condition"))
	}
	c.value = ojson.Object{{Key: "outputs", Value: taken.Deployment().Outputs}, {Key: "resources", Value: resources}}
}

func comparedIn(err error) (details []string) {
	if broken, is := errors.AsType[*eval.FalseError](err); is {
		for _, a := range broken.Assertions {
			for _, side := range showSides(a.Sides, "left: ", "right:") {
				details = append(details, a.Name+", "+side)
			}
		}
	}
	return details
}

// causeOf returns where the file under test declares what has failed. One in a module is named by the error alone.
func (t *target) causeOf(err error) Place {
	var name string
	var kind model.SymbolKind
	if broken, is := errors.AsType[*eval.FalseError](err); is && broken.In.Path == "" {
		name, kind = broken.Assertions[0].Name, model.Assertion
	} else if located, is := errors.AsType[*eval.DeclarationError](err); is && located.In.Path == "" {
		name, kind = located.Name, map[string]model.SymbolKind{
			"parameter": model.Param, "variable": model.Variable, "resource": model.Resource, "output": model.OutputValue, "assertion": model.Assertion,
		}[located.Kind]
	}
	for _, symbol := range t.file.Symbols {
		if symbol.Name == name && (symbol.Kind == kind || kind == model.Resource && symbol.Kind == model.Module) {
			return placeIn(t.file, symbol.At)
		}
	}
	return Place{}
}
