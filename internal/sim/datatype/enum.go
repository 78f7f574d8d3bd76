package datatype

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/nametable"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// enumRoot is the global Enum.
type enumRoot struct{}

// enumObjects is what one VM has made of an enum so far.
type enumObjects struct {
	info   *api.EnumInfo
	object vm.Value
	items  nametable.Table[vm.Value]
}

func defineEnums(cat *catalog) {
	root := define[enumRoot](cat, "Enums", enumPath)
	root.equal = nil
	root.method("GetEnums", func(c call, _ enumRoot) any {
		list := c.VM().NewTable(0, 0)
		for _, name := range api.Enums() {
			list.Append(c.types.enum(name))
		}
		return list.Value()
	})
	root.fixed = func(ts *Types, _ any, name string) vm.Value { return ts.enum(name) }

	enum := define[*api.EnumInfo](cat, "Enum", enumPath)
	enum.equal = nil
	enum.tostring(func(e *api.EnumInfo) string { return e.Name })
	enum.method("GetEnumItems", func(c call, e *api.EnumInfo) any {
		list := c.VM().NewTable(len(e.Items), 0)
		for i, item := range e.Items {
			list.SetInt(i+1, c.types.EnumItem(e.Name, item.Name))
		}
		return list.Value()
	})
	enum.method("FromName", func(c call, e *api.EnumInfo) any { return c.types.EnumItem(e.Name, c.CheckString(2)) })
	enum.method("FromValue", func(c call, e *api.EnumInfo) any {
		item, found := e.ItemByValue(c.CheckInt(2))
		return orNil(e.Value(item), found)
	})
	enum.fixed = func(ts *Types, self any, name string) vm.Value { return ts.EnumItem(self.(*api.EnumInfo).Name, name) }

	item := define[value.EnumItem](cat, "EnumItem", enumPath)
	item.equal = nil
	item.tostring(func(i value.EnumItem) string { return pathOf(i) })
	item.property("Name", func(i value.EnumItem) any { return i.Name })
	item.property("Value", func(i value.EnumItem) any { return i.Value })
	item.property("EnumType", func(i value.EnumItem) any { return api.Enum(i.Enum) })
	item.method("IsA", func(c call, i value.EnumItem) any { return c.CheckString(2) == i.Enum })
}

// pathOf returns the expression that gives an enum, an item or the root.
func pathOf(data any) string {
	switch data := data.(type) {
	case *api.EnumInfo:
		return "Enum." + data.Name
	case value.EnumItem:
		return "Enum." + data.Enum + "." + data.Name
	}
	return "Enum"
}

// EnumItem returns this VM's one object for an item, or nil if there is no such item.
func (ts *Types) EnumItem(enum, name string) vm.Value {
	objects := ts.objectsOf(enum)
	if objects == nil {
		return vm.Nil
	}
	if object := objects.items.Get(name); object != nil {
		return *object
	}
	item, found := objects.info.Item(name)
	switch {
	case !found:
		return vm.Nil
	case item.Name != name:
		return ts.EnumItem(enum, item.Name)
	}
	object := ts.wrap(objects.info.Value(item))
	objects.items.Add(item.Name, &object)
	return object
}

// itemOf goes by the value where the name is unknown, as files may give only that.
func (ts *Types) itemOf(item value.EnumItem) vm.Value {
	if object := ts.EnumItem(item.Enum, item.Name); !object.IsNil() {
		return object
	}
	return ts.EnumItem(item.Enum, itemValued(item.Enum, int(item.Value)).Name)
}

func (ts *Types) enum(name string) vm.Value {
	objects := ts.objectsOf(name)
	if objects == nil {
		return vm.Nil
	}
	if objects.object.IsNil() {
		objects.object = ts.wrap(objects.info)
	}
	return objects.object
}

// objectsOf returns nil if there is no such enum.
func (ts *Types) objectsOf(enum string) *enumObjects {
	objects := ts.enums.Get(enum)
	if objects != nil {
		return objects
	}
	if info := api.Enum(enum); info != nil {
		objects = &enumObjects{info: info}
		ts.enums.Add(info.Name, objects)
	}
	return objects
}

// itemNamed returns an item, or the zero value if there is none.
func itemNamed(enum, name string) value.EnumItem {
	if info := api.Enum(enum); info != nil {
		if item, found := info.Item(name); found {
			return info.Value(item)
		}
	}
	return value.EnumItem{}
}

// itemValued returns an item, or the zero value if there is none.
func itemValued(enum string, number int) value.EnumItem {
	if info := api.Enum(enum); info != nil {
		if item, found := info.ItemByValue(number); found {
			return info.Value(item)
		}
	}
	return value.EnumItem{}
}

// toItem takes an item of the enum, its value or its name.
func toItem(v vm.Value, enum string) (value.EnumItem, bool) {
	item, _ := as[value.EnumItem](v)
	if number, ok := v.AsNumber(); ok {
		item = itemValued(enum, int(value.ToInt32(number)))
	} else if name, ok := v.AsString(); ok {
		item = itemNamed(enum, name)
	}
	return item, item.Enum == enum
}
