package syntax

// scopes resolves names to locals as the parser goes.
type scopes struct {
	visible  map[string]*Local
	bindings []binding
	declared int32
	function functionScope
	// erased is set within types, whose expressions never run and so neither
	// capture nor assign.
	erased bool
	// typeFunctionDepth is the depth of the enclosing type function, or 0.
	typeFunctionDepth int32
}

// binding remembers what a name meant before a declaration.
type binding struct {
	name     string
	shadowed *Local
}

type functionScope struct {
	depth, loops int32
	vararg       bool
}

func newScopes() scopes {
	return scopes{visible: map[string]*Local{}, function: functionScope{vararg: true}}
}

// newLocal makes a local that is not in scope until it is bound.
func (p *parser) newLocal(name string, at Range) *Local {
	p.declared++
	return p.locals.new(Local{Range: at, Name: name, Index: p.declared - 1, FunctionDepth: p.function.depth})
}

func (s *scopes) bind(locals ...*Local) {
	for _, local := range locals {
		local.LoopDepth = s.function.loops
		s.bindings = append(s.bindings, binding{local.Name, s.visible[local.Name]})
		s.visible[local.Name] = local
	}
}

func (s *scopes) openScope() int { return len(s.bindings) }

func (s *scopes) closeScope(scope int) {
	for i := len(s.bindings) - 1; i >= scope; i-- {
		s.visible[s.bindings[i].name] = s.bindings[i].shadowed
	}
	s.bindings = s.bindings[:scope]
}

// variable reads a name and resolves it.
func (p *parser) variable(construct string) Expr {
	name, at := p.name(construct)
	if name == "" {
		return &BadExpr{Range: at}
	}
	local := p.visible[name]
	switch {
	case local == nil:
		return p.globals.new(GlobalExpr{at, name})
	case local.FunctionDepth < p.typeFunctionDepth:
		p.report(p.tok.Range, "Type function cannot reference outer local '%s'", name)
	case local.FunctionDepth != p.function.depth && !p.erased:
		local.Captured = true
	}
	local.Used = local.Used || !p.erased
	return p.localUses.new(LocalExpr{at, local})
}

// assignable checks the target of an assignment, and notes it on a local.
func (p *parser) assignable(target Expr) Expr {
	switch target := target.(type) {
	case *GlobalExpr, *FieldExpr, *IndexExpr:
		return target
	case *LocalExpr:
		if target.Local.Const {
			p.report(target.Range, "Variable '%s' is constant and may not be reassigned", target.Local.Name)
		} else if !p.erased {
			target.Local.Assigned = true
		}
		return target
	}
	p.report(target.Span(), "Assigned expression must be a variable or a field")
	return &BadExpr{target.Span(), []Expr{target}}
}
