package syntax

// functionStat reads `function a.b:c() end`. Attributes, if any, began at start.
func (p *parser) functionStat(start Position) Stat {
	open := p.open()
	depth := p.depth
	name := p.tok.text
	target := p.variable("function name")
	method := false
	for !method && (p.tok.kind == '.' || p.tok.kind == ':') {
		method = p.open().kind == ':'
		construct := "field name"
		if method {
			construct = "method name"
		}
		field := p.field(target, construct, method)
		target = field
		name = field.Name
		if !method {
			p.descend("function name")
		}
	}
	p.depth = depth
	target = p.assignable(target)
	function := p.functionBody(start, open, method)
	if _, bad := target.(*BadExpr); !bad {
		function.Name = name
	}
	return &FunctionStat{function.Range, target, function}
}

func (p *parser) localFunction(start Position, keyword opener, constant bool) Stat {
	open := p.open()
	if open.at.Line == keyword.at.Line {
		open.at = keyword.at // its `end` lines up with `local`
	}
	local := p.newLocal(p.name("variable name"))
	local.Const = constant
	p.bind(local)
	function := p.functionBody(start, open, false)
	function.Name = local.Name
	return &LocalFunctionStat{function.Range, local, function}
}

// functionBody reads all of a function that follows its name.
func (p *parser) functionBody(start Position, open opener, method bool) *FunctionExpr {
	function := &FunctionExpr{}
	outer := p.function
	scope := p.openScope()
	p.genericParameters(false)
	p.parameters(function, open, method)
	p.returnAnnotation()

	// Annotations belong to the enclosing function, so only now does this one begin.
	p.function = functionScope{depth: outer.depth + 1, vararg: function.Vararg}
	for _, param := range function.Params {
		param.FunctionDepth = p.function.depth
	}
	p.bind(function.Params...)
	function.Body = p.blockToEnd(open)
	p.function = outer
	p.closeScope(scope)
	function.Range = p.since(start)
	return function
}

func (p *parser) parameters(function *FunctionExpr, keyword opener, method bool) {
	list := p.localLists.begin()
	if method {
		p.localLists.add(p.newLocal("self", Range{keyword.at, keyword.at}))
	}
	open := p.here()
	if p.expect('(', "function") {
		for more := p.tok.kind != ')'; more; more = p.accept(',') {
			function.Vararg = p.accept(tokEllipsis)
			if function.Vararg {
				p.varargAnnotation()
				break
			}
			p.localLists.add(p.annotatedLocal())
		}
		p.closeBracket(open, ')')
	}
	function.Params = p.localLists.finish(list)
}
