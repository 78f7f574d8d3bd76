package compile

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const (
	maxTemplateFields = 32
	listBatch         = 16 // items that wait in registers to be stored together
)

func (c *compiler) table(e *syntax.TableExpr, target uint8) {
	var count [3]int // by kind of item
	for _, item := range e.Items {
		count[item.Kind]++
	}
	if records := count[syntax.RecordItem]; records > 0 && records == len(e.Items) && records <= maxTemplateFields {
		c.tableFromTemplate(e, target)
		return
	}
	items, fields := count[syntax.ListItem], count[syntax.RecordItem]+count[syntax.GeneralItem]
	if items == 0 && c.keysCountUp(e) {
		items, fields = count[syntax.GeneralItem], count[syntax.RecordItem]
	} else if items > 0 {
		last := e.Items[len(e.Items)-1]
		if _, vararg := last.Value.(*syntax.VarargExpr); vararg && last.Key == nil {
			items--
		}
	}
	at := c.emit(bytecode.Instruction{Op: bytecode.NewTable, A: target, D: int32(items), E: int32(fields)})
	if e == c.predicting.table {
		c.predicting.shape.function = c.out
		c.predicting.shape.instruction = at
	}
	c.fillTable(e, target)
}

// keysCountUp reports whether the keys in brackets are [1], [2] and so on.
func (c *compiler) keysCountUp(e *syntax.TableExpr) bool {
	next := 1.0
	for _, item := range e.Items {
		if item.Kind == syntax.GeneralItem {
			if key, ok := c.foldKind(item.Key, bytecode.Number); !ok || key.Number != next {
				return false
			}
			next++
		}
	}
	return true
}

func (c *compiler) fillTable(e *syntax.TableExpr, table uint8) {
	first := c.top
	stored := int32(0)
	flush := func(count int) {
		if count > 0 {
			c.emit(bytecode.Instruction{Op: bytecode.SetList, A: table, B: uint8(first), C: uint8(count), D: stored})
			stored += int32(count)
			c.top = first
		}
	}
	for i, item := range e.Items {
		if waiting := c.top - first; item.Key != nil || waiting == listBatch {
			flush(waiting)
		}
		switch {
		case item.Key != nil:
			c.storeItem(table, item)
		case i == len(e.Items)-1 && c.spread(item.Value, bytecode.Many):
			flush(bytecode.Many)
		default:
			c.fresh(item.Value, c.reserve(item.Value, 1))
		}
	}
	flush(c.top - first)
}

func (c *compiler) storeItem(table uint8, item syntax.TableItem) {
	defer c.closeScope(c.openScope())
	to := c.indexPlace(operand{register: table}, item.Key)
	source := c.value(item.Value)
	c.line = item.Key.Span().Start.Line
	c.write(to, source)
}

func (c *compiler) tableFromTemplate(e *syntax.TableExpr, target uint8) {
	template := make(bytecode.Template, 0, len(e.Items))
	var computed []syntax.TableItem
	for _, item := range e.Items {
		key := item.Key.(*syntax.StringExpr).Value
		value, constant := c.fold(item.Value)
		repeated := slices.ContainsFunc(template, func(field bytecode.TemplateField) bool { return field.Key == key })
		if !constant {
			value = bytecode.Constant{}
		}
		if !repeated {
			template = append(template, bytecode.TemplateField{Key: key, Value: value})
		}
		if repeated || !constant {
			computed = append(computed, item)
		}
	}
	c.emit(bytecode.Instruction{Op: bytecode.CopyTemplate, A: target, D: int32(len(c.out.Templates))})
	c.out.Templates = append(c.out.Templates, template)
	for _, item := range computed {
		c.storeItem(target, item)
	}
}
