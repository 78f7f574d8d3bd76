package datatype

import (
	"fmt"
	"reflect"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// wrap returns a new userdata, or nil if data is of no defined type.
func (ts *Types) wrap(data any) vm.Value {
	k := ts.kindOf(data)
	if k == nil {
		return vm.Nil
	}
	if ts.userTypes[k.id] == nil {
		ts.userTypes[k.id] = ts.newUserType(k)
	}
	return ts.vm.NewUserdata(ts.userTypes[k.id], data).Value()
}

// kindOf returns nil if data is of no defined type.
func (ts *Types) kindOf(data any) *kind {
	switch common := &ts.catalog.common; data.(type) {
	case value.CFrame:
		return common.cframe
	case value.Color3:
		return common.color3
	case value.UDim2:
		return common.udim2
	case value.Vector2:
		return common.vector2
	case value.Vector3:
		return common.vector3
	}
	return ts.catalog.byType[reflect.TypeOf(data)]
}

func (ts *Types) newFunction(name string, fn func(c call) any) vm.Value {
	return ts.vm.NewSimpleFunction(name, func(t *vm.Thread) vm.Result {
		result := fn(call{t, ts})
		switch results := result.(type) {
		case pushed:
			return t.ReturnPushed(int(results))
		case tuple:
			for _, result := range results {
				t.Push(ts.ToLuau(result))
			}
			return t.ReturnPushed(len(results))
		}
		return t.Give(ts.ToLuau(result))
	})
}

func (ts *Types) newLibrary(k *kind) *vm.Table {
	library := ts.vm.NewTable(0, len(k.statics))
	for _, s := range k.statics {
		if s.function != nil {
			library.SetField(s.name, ts.newFunction(s.name, s.function))
		} else {
			library.SetField(s.name, ts.ToLuau(s.constant))
		}
	}
	library.Freeze()
	return library
}

// newMetatable leaves operators nameless, as methods are: Roblox's argument errors do not name them.
func (ts *Types) newMetatable(operators []static) *vm.Table {
	meta := ts.vm.NewTable(0, len(operators)+4)
	meta.SetField("__metatable", vm.String("The metatable is locked"))
	for _, operator := range operators {
		meta.SetField(operator.name, ts.newFunction("", operator.function))
	}
	return meta
}

func (ts *Types) newUserType(k *kind) *vm.UserType {
	meta := ts.newMetatable(k.operators)
	meta.SetField("__tostring", ts.newFunction("", func(c call) any { return k.text(c, dataOf(c.Arg(1))) }))
	if k.equal != nil {
		meta.SetField("__eq", ts.newFunction("", func(c call) any { return k.equal(dataOf(c.Arg(1)), dataOf(c.Arg(2))) }))
	}
	meta.Freeze()
	of := &vm.UserType{
		Name: k.name, NameValue: ts.vm.Intern(k.name), Metatable: meta,
		Index: func(t *vm.Thread, self *vm.Userdata, key vm.Value) vm.Value {
			return k.read(call{t, ts}, self.Data, key)
		},
		NewIndex: func(t *vm.Thread, self *vm.Userdata, key, assigned vm.Value) {
			self.Data = k.write(call{t, ts}, self.Data, key, assigned)
		},
	}
	if k.fixed != nil {
		of.Constant = func(self *vm.Userdata, key vm.Value) vm.Value {
			if name, _ := key.AsString(); k.members.Get(name) == nil {
				return k.fixed(ts, self.Data, name)
			}
			return vm.Nil
		}
	}
	return of
}

// newVectorMetatable has no operators, equality or tostring: those are the VM's.
func (ts *Types) newVectorMetatable(k *kind) *vm.Table {
	meta := ts.newMetatable(nil)
	meta.SetField("__type", ts.vm.Intern(k.name))
	ts.vm.VectorIndex = func(vector [3]float32, key vm.Value) vm.Value {
		name, _ := key.AsString()
		switch m := k.members.Get(name); {
		case m == nil:
			return vm.Nil
		case m.ofVector != nil:
			return m.ofVector(ts, vectorOf(vector))
		default:
			return ts.method(m)
		}
	}
	meta.SetField("__index", ts.vm.NewFunction("", func(t *vm.Thread) vm.Result {
		return t.Return(k.read(call{t, ts}, dataOf(t.Arg(1)), t.Arg(2)))
	}))
	meta.SetField("__newindex", ts.newFunction("", func(c call) any { return k.write(c, nil, c.Arg(2), c.Arg(3)) }))
	return meta
}

func (ts *Types) method(m *member) vm.Value {
	method := &ts.methods[m.slot]
	if method.IsNil() {
		*method = ts.newFunction("", m.method)
	}
	return *method
}

func (k *kind) read(c call, self any, key vm.Value) vm.Value {
	name, isString := key.AsString()
	if m := k.members.Get(name); m != nil {
		if m.get != nil {
			return m.get(c, self)
		}
		return c.types.method(m)
	}
	if k.fixed != nil {
		if found := k.fixed(c.types, self, name); !found.IsNil() {
			return found
		}
	}
	if k.index != nil {
		if found, ok := k.index(c, self, key); ok {
			return found
		}
	}
	owner := k.name
	switch {
	case k.wording == quotedName:
		name = "'" + c.ToString(key) + "'"
	case !isString:
		c.raiseOperand(2, "string", key)
	case k.wording == enumPath:
		owner = fmt.Sprintf("%q", pathOf(self))
	}
	c.fail("%s is not a valid member of %s", name, owner)
	return vm.Nil
}

func (k *kind) write(c call, self any, key, assigned vm.Value) (changed any) {
	if k.newIndex != nil {
		k.newIndex(c, self, key, assigned)
		return self
	}
	name, ok := key.ToText()
	if !ok {
		c.raiseOperand(2, "string", key)
	}
	m := k.members.Get(name)
	if m == nil || m.set == nil {
		return c.fail("%s cannot be assigned to", name)
	}
	return m.set(c, self, assigned)
}
