package request

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func (o *Options) stackSettings(p *payload) (ojson.Object, error) {
	if err := checkName("a stack", o.name, 90); err != nil {
		return nil, err
	}
	switch {
	case o.mode != "":
		return nil, errors.New("a stack has no --mode; --action-on-unmanage says what it deletes")
	case utf8.RuneCountInString(o.description) > 4096:
		return nil, errors.New("--description has up to 4096 characters")
	}
	onUnmanage, err := o.unmanageSettings(p)
	if err != nil {
		return nil, err
	}
	deny, err := o.denySettings()
	if err != nil {
		return nil, err
	}
	settings := ojson.Object{{Key: "actionOnUnmanage", Value: onUnmanage}, {Key: "denySettings", Value: deny}}
	if o.deploymentScope != "" {
		settings = append(settings, ojson.Text("deploymentScope", o.deploymentScope))
	}
	if o.description != "" {
		settings = append(settings, ojson.Text("description", o.description))
	}
	return settings, nil
}

func (o *Options) unmanageSettings(p *payload) (ojson.Object, error) {
	action, err := choose("--action-on-unmanage", o.actionOnUnmanage, "detachAll", "deleteResources", "deleteAll")
	if err != nil {
		return nil, err
	}
	if action != "detachAll" {
		if err := o.checkRisks(p, "this stack deletes what it stops writing, even if it is still in use", "use --action-on-unmanage detachAll"); err != nil {
			return nil, err
		}
	}
	verb := map[bool]string{true: "delete", false: "detach"}
	resources, groups := verb[action != "detachAll"], verb[action == "deleteAll"]
	return ojson.Object{ojson.Text("resources", resources), ojson.Text("resourceGroups", groups), ojson.Text("managementGroups", groups)}, nil
}

// checkRisks refuses a way of deploying that deletes, if through some declaration it can delete a resource that is in use.
func (o *Options) checkRisks(p *payload, deletes, instead string) error {
	if o.acceptDeletionRisk {
		return nil
	}
	risks, err := annotations.Risks(p.template)
	for file := range model.NewProgram(p.file).Files() {
		if file.Kind == model.TemplateSpecFile && file != p.file && err == nil { // it is linked, and not in the template
			var more []annotations.Risk
			more, err = annotations.Risks(file.JSON())
			risks = append(risks, more...)
		}
	}
	if err != nil || len(risks) == 0 {
		return err
	}
	clauses := make([]string, len(risks))
	for i, risk := range risks {
		what := "is deployed by one arm and may be read by another"
		if risk.Update {
			what = "is an update of what something else owns"
		}
		clauses[i] = fmt.Sprintf("%q (%s) %s", risk.Symbol, risk.Type, what)
	}
	return fmt.Errorf("%s, and %s; %s, or pass --accept-deletion-risk", deletes, strings.Join(clauses, ", and "), instead)
}

func (o *Options) denySettings() (ojson.Object, error) {
	mode, err := choose("--deny-settings-mode", o.denyMode, "none", "denyDelete", "denyWriteAndDelete")
	if err != nil {
		return nil, err
	}
	settings := ojson.Object{ojson.Text("mode", mode), {Key: "applyToChildScopes", Value: ojson.Bool(o.denyChildScopes)}}
	for _, list := range [...]struct {
		key, flag string
		given     []string
		limit     int
	}{
		{"excludedPrincipals", "--deny-settings-excluded-principals", o.excludedPrincipals, 5},
		{"excludedActions", "--deny-settings-excluded-actions", o.excludedActions, 200},
	} {
		items := strings.Fields(strings.Join(list.given, " ")) // az stack separates them with spaces
		if len(items) > list.limit {
			return nil, fmt.Errorf("%s takes up to %d, not %d", list.flag, list.limit, len(items))
		}
		if len(items) > 0 {
			settings = append(settings, ojson.Member{Key: list.key, Value: ojson.Strings(items)})
		}
	}
	return settings, nil
}
