package debugger

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

const (
	evaluationTimeout = 3 * time.Second
	// evaluationChunk starts the errors of evaluated code.
	evaluationChunk = "expression"
	// tooSlow is the abort of code that ran past evaluationTimeout.
	tooSlow vm.AbortReason = "evaluation"
)

// expression is compiled code that takes the values of the names that it uses.
type expression struct {
	names    []string
	compiled *bytecode.Chunk
	// path is set for a name with fields, such as data.coins, which can be read without running code.
	path []string
}

var fieldPath = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

func compileExpression(text string) (*expression, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errors.New("it is empty")
	}
	e, err := compileBody("return " + text)
	if err == nil && fieldPath.MatchString(text) {
		e.path = strings.Split(text, ".")
	}
	return e, err
}

func compileBody(body string) (*expression, error) {
	file := syntax.Parse(body)
	if len(file.Errors) > 0 {
		return nil, errors.New(file.Errors[0].Message)
	}
	e := &expression{}
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		if global, ok := node.(*syntax.GlobalExpr); ok && !slices.Contains(e.names, global.Name) {
			e.names = append(e.names, global.Name)
		}
		return true
	})
	if len(e.names) > 0 {
		body = "local " + strings.Join(e.names, ", ") + " = ...; " + body
	}
	var err error
	e.compiled, err = luau.Compile(body)
	return e, err
}

// Evaluate runs an expression, or statements, with the frame's variables. What it changes lasts until the next Move.
func (f *Frame) Evaluate(code string) (Variable, error) {
	e, err := compileExpression(code)
	if err != nil {
		var bodyErr error
		e, bodyErr = compileBody(code)
		if bodyErr != nil {
			return Variable{}, err
		}
	}
	value, err := f.evaluate(e)
	return f.describe(code, value), err
}

func (f *Frame) evaluate(e *expression) (result vm.Value, err error) {
	if value, found := f.readPath(e.path); found {
		return value, nil
	}
	closure := f.call.Function.AsClosure()
	err = f.runCode(func(t *vm.Thread) {
		args := make([]vm.Value, len(e.names))
		for n, name := range e.names {
			args[n] = f.valueNamed(t, name)
		}
		result = t.Call(t.VM().Load(e.compiled, "="+evaluationChunk, closure.Env()), args...)
	})
	return result, err
}

// variable looks a name up as the function's own code would, but not among the globals.
func (f *Frame) variable(name string) (value vm.Value, found bool) {
	closure := f.call.Function.AsClosure()
	outerConstants := func() []vm.Variable {
		constants, _ := closure.OuterLocals()
		return constants
	}
	for _, list := range []func() []vm.Variable{f.call.Locals, closure.Upvalues, outerConstants} {
		for _, variable := range list() {
			if variable.Name == name {
				return variable.Value, true
			}
		}
	}
	return vm.Nil, false
}

func (f *Frame) valueNamed(t *vm.Thread, name string) vm.Value {
	if value, found := f.variable(name); found {
		return value
	}
	closure := f.call.Function.AsClosure()
	if _, unkept := closure.OuterLocals(); slices.Contains(unkept, name) {
		t.Raise(vm.String(name + " is a local outside this function, which does not use it, so its value was not kept"))
	}
	return t.Index(closure.Env().Value(), vm.String(name))
}

// readPath finds a variable, or a field that tables hold themselves.
func (f *Frame) readPath(path []string) (value vm.Value, found bool) {
	if len(path) == 0 {
		return vm.Nil, false
	}
	value, found = f.variable(path[0])
	for _, field := range path[1:] {
		if value.AsTable() == nil {
			return vm.Nil, false
		}
		value = value.AsTable().GetField(field)
		found = !value.IsNil()
	}
	return value, found
}

// runCode runs what may change the run, which must therefore be played again before it goes on.
func (f *Frame) runCode(run func(*vm.Thread)) error {
	r := f.run
	v := r.world.VM
	r.wasLookedAt = true
	r.isMuted = true
	r.isEvaluating = true
	timer := time.AfterFunc(evaluationTimeout, func() {
		v.Interrupt(tooSlow, fmt.Sprintf("it was stopped after %s", evaluationTimeout))
	})
	defer func() {
		timer.Stop()
		v.TakeInterrupt()
		r.isMuted = false
		r.isEvaluating = false
	}()
	return contain.Panic(func() error {
		failure := f.context.Look(run)
		if failure == nil {
			return nil
		}
		text, isText := failure.Value.ToText()
		if !isText {
			text = f.format(failure.Value)
		}
		if strings.HasSuffix(text, "attempt to yield across metamethod/C-call boundary") {
			return errors.New("it waits, and no time passes while the run is stopped")
		}
		return errors.New(strings.TrimPrefix(text, evaluationChunk+":1: "))
	})
}
