package request

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/host/source"
)

// Terraform serves the external data source: it reads a query, an object of strings, and writes another such object.
func Terraform(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	var o Options
	flags := pflag.NewFlagSet("query", pflag.ContinueOnError)
	o.AddFlags(flags)
	flags.StringVar(&o.File, "file", "", "")
	allowSecrets := flags.Bool("allow-secure-values", false, "")
	configPath := flags.String("config", "", "")
	err := readQuery(stdin, flags)
	if err == nil && *configPath != "" {
		ctx, err = driver.WithConfig(ctx, *configPath)
	}
	if err != nil {
		return err
	}
	// In a query, parameters is an object of plain values, as jsonencode() gives it.
	for _, values := range o.parameters {
		if err := o.given.AddValues("the query's parameters", values); err != nil {
			return err
		}
	}
	o.parameters = nil
	result, err := o.terraformResult(ctx, *allowSecrets, stderr)
	if err != nil {
		return inQueryTerms(err, flags)
	}
	_, err = fmt.Fprintln(stdout, ojson.Marshal(result))
	return err
}

func readQuery(stdin io.Reader, flags *pflag.FlagSet) error {
	data, err := io.ReadAll(io.LimitReader(stdin, 1<<20))
	if err != nil {
		return err
	}
	parsed, err := ojson.Parse(source.Decode(data))
	query, isObject := parsed.(ojson.Object)
	if err != nil || !isObject {
		return errors.New(`the query on standard input must be a JSON object of up to 1 MB, such as {"file": "main.bicepparam"}`)
	}
	for _, member := range query {
		name := strings.ReplaceAll(member.Key, "_", "-")
		value, isString := member.Value.(ojson.String)
		switch {
		case flags.Lookup(name) == nil:
			return fmt.Errorf("the query has the unknown key %q; see bicepx terraform --help", member.Key)
		case !isString && !ojson.IsNull(member.Value):
			return fmt.Errorf("the query's %s must be a string", member.Key)
		case value != "" && flags.Set(name, string(value)) != nil:
			return fmt.Errorf("the query's %s cannot be %q", member.Key, value)
		}
	}
	return nil
}

func (o *Options) terraformResult(ctx context.Context, allowSecrets bool, stderr io.Writer) (ojson.Object, error) {
	switch {
	case o.File == "":
		return nil, errors.New("the query needs a file")
	case o.name == "" && (o.stack || o.stackFlag() != ""):
		return nil, errors.New("a stack needs a name")
	}
	p, err := o.compile(ctx, stderr)
	if err != nil {
		return nil, err
	}
	if secrets := p.exposedSecrets(); len(secrets) > 0 && !allowSecrets {
		return nil, fmt.Errorf("the secure value of %s would be stored in Terraform's state; "+
			`use getSecret(), or set --allow-secure-values = "true"`, strings.Join(secrets, ", "))
	}
	if !o.stack {
		if err := o.checkRisks(p, "destroying a template deployment of azurerm can delete all that it wrote", "deploy it as a --stack"); err != nil {
			return nil, err
		}
	}
	result := ojson.Object{ojson.Text("template", ojson.Marshal(p.template)), ojson.Text("parameters", ojson.Marshal(p.parameters))}
	if o.name == "" {
		return result, nil
	}
	r, err := o.resource(p)
	if err != nil {
		return nil, err
	}
	if o.stack {
		result = append(result, ojson.Text("delete_query_parameters", ojson.Marshal(deleteQuery(r.body))))
	}
	return append(result, ojson.Text("type", r.kind.String()), ojson.Text("parent_id", cmp.Or(r.scope.ID(), "/")), ojson.Text("body", ojson.Marshal(r.body))), nil
}

// deleteQuery returns what the request that deletes a stack must say, since Azure does not take that from the stack.
func deleteQuery(stack ojson.Object) (query ojson.Object) {
	for _, m := range ojson.ObjectAt(stack, "properties", "actionOnUnmanage") {
		query = append(query, ojson.Member{Key: "unmanageAction." + strings.ToUpper(m.Key[:1]) + m.Key[1:], Value: ojson.Array{m.Value}})
	}
	return query
}

// inQueryTerms respells the flags that an error names as the keys of the query.
func inQueryTerms(err error, flags *pflag.FlagSet) error {
	respelled := regexp.MustCompile(`--[a-z-]+`).ReplaceAllStringFunc(err.Error(), func(flag string) string {
		if flags.Lookup(flag[2:]) == nil {
			return flag
		}
		return strings.ReplaceAll(flag[2:], "-", "_")
	})
	if respelled == err.Error() {
		return err
	}
	return errors.New(respelled)
}
