package params

import (
	"errors"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The limits of one parameters file.
const (
	mostSteps     = 20_000_000
	largestOutput = armfn.MaxSize
)

var (
	errReported = errors.New("it depends on a declaration that has an error")
	errTooLong  = errors.New("the file takes more than the limit of 20 million steps")
	errTooLarge = errors.New("the parameters are larger than the limit of 16 MiB")
)

// withinLimits counts a result towards the output, and returns the limit that has been passed, or else err.
func (e *evaluator) withinLimits(value ojson.Value, err error) error {
	switch e.output += sizeOf(value, 0, largestOutput); {
	case err != nil && (e.arm.Exhausted() || errors.Is(err, errTooLong)):
		return errTooLong
	case err == nil && e.output > largestOutput:
		return errTooLarge
	}
	return err
}

func (e *evaluator) valueOf(d *definition) (ojson.Value, error) {
	if !d.done {
		if d.value, d.err = e.workOut(d); d.conceal != nil && d.err == nil {
			d.value = d.conceal(d.value)
		}
		d.done = true
	}
	return d.value, d.err
}

func (e *evaluator) workOut(d *definition) (ojson.Value, error) {
	if !e.apart {
		return e.apply(d, nil)
	}
	defer e.arm.Renew()()
	value, err := e.apply(d, nil)
	if err != nil && e.arm.Exhausted() {
		err = errTooLong
	}
	return value, err
}

func (e *evaluator) apply(d *definition, args []ojson.Value) (ojson.Value, error) {
	if d.foreign != nil {
		return d.foreign(args)
	}
	if d.broken || len(args) != len(d.params) {
		return nil, errReported
	}
	arguments := make(ojson.Object, len(args))
	for i, param := range d.params {
		arguments[i] = ojson.Member{Key: param.Name.Name, Value: args[i]}
	}
	return e.arm.Evaluate(d.body, arguments)
}

// outside is the eval.Outside of a parameters file.
func (e *evaluator) outside(function string, args []ojson.Value) (ojson.Value, error) {
	switch function {
	case linkName:
		d := e.definitions[args[0].(ojson.Int)]
		if len(args) == 1 {
			return e.valueOf(d)
		}
		return e.apply(d, args[1:])
	case "externalInputs", "lambdaVariables", "parameters":
		return nil, errNeedsInput
	case "getSecret":
		return nil, errors.New("a secret from a key vault can only be the whole value of a parameter")
	}
	return nil, nil
}

// sizeOf returns about how many bytes a value takes as indented JSON. It stops past the limit: values share their
// parts, so a few lines can stand for terabytes.
func sizeOf(value ojson.Value, depth, limit int) int {
	size := 4 + 2*depth
	switch value := value.(type) {
	case ojson.String:
		size += len(value)
	case ojson.Array:
		for i := 0; i < len(value) && size <= limit; i++ {
			size += sizeOf(value[i], depth+1, limit-size)
		}
	case ojson.Object:
		for i := 0; i < len(value) && size <= limit; i++ {
			size += len(value[i].Key) + sizeOf(value[i].Value, depth+1, limit-size)
		}
	}
	return size
}
