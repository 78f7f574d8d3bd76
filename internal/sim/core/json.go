package core

import (
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// EncodeJSON is HttpService:JSONEncode. It raises in the running thread.
func EncodeJSON(w *engine.World, v vm.Value) string {
	e := jsonEncoder{TableWalk: TableWalk{World: w}}
	e.value(v)
	return string(e.text)
}

type jsonEncoder struct {
	TableWalk
	text []byte
}

func (e *jsonEncoder) value(v vm.Value) {
	e.reserve(0)
	switch v.Kind() {
	case vm.KindBoolean:
		e.text = strconv.AppendBool(e.text, v.Truthy())
	case vm.KindNumber:
		text, _ := v.ToText()
		e.text = append(e.text, text...)
	case vm.KindString:
		text, _ := v.AsString()
		e.quote(text)
	case vm.KindTable:
		e.table(v.AsTable())
	case vm.KindBuffer:
		e.buffer(v.AsBuffer().Bytes)
	default:
		e.text = append(e.text, "null"...)
	}
}

func (e *jsonEncoder) quote(text string) {
	e.reserve(len(text))
	var err error
	e.text, err = jsontext.AppendQuote(e.text, text)
	if err != nil {
		e.World.Fail("Can't convert to JSON")
	}
}

// reserve keeps the text under the memory limit: a small table can repeat a large part.
func (e *jsonEncoder) reserve(more int) {
	e.World.VM.Running().Poll()
	e.World.VM.Reserve(2 * (len(e.text) + more))
}

func (e *jsonEncoder) table(table *vm.Table) {
	e.Enter(table)
	defer e.Leave(table)
	if IsArray(table) {
		e.text = append(e.text, '[')
		for item := range ArrayItems(table) {
			e.value(item)
			e.text = append(e.text, ',')
		}
		e.close(']')
		return
	}
	e.text = append(e.text, '{')
	for key, item := range table.All {
		e.quote(KeyText(e.World.VM.Running(), key))
		e.text = append(e.text, ':')
		e.value(item)
		e.text = append(e.text, ',')
	}
	e.close('}')
}

func (e *jsonEncoder) close(bracket byte) {
	if last := len(e.text) - 1; e.text[last] == ',' {
		e.text = e.text[:last]
	}
	e.text = append(e.text, bracket)
}

// DecodeJSON is HttpService:JSONDecode. It raises in the running thread.
func DecodeJSON(w *engine.World, text string) vm.Value {
	d := &jsonDecoder{world: w, tokens: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
	v := d.value()
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		d.fail()
	}
	return v
}

type jsonDecoder struct {
	world  *engine.World
	tokens *jsontext.Decoder
	made   vm.Unrooted
}

func (d *jsonDecoder) fail() { d.world.Fail("Can't parse JSON") }

func (d *jsonDecoder) next() jsontext.Token {
	token, err := d.tokens.ReadToken()
	if err != nil {
		d.fail()
	}
	return token
}

func (d *jsonDecoder) value() vm.Value { return d.made.Add(d.world.VM, d.read()) }

func (d *jsonDecoder) read() vm.Value {
	switch token := d.next(); token.Kind() {
	case 't', 'f':
		return vm.Bool(token.Bool())
	case '"':
		return d.world.VM.NewString(token.String())
	case '0':
		number, _ := strconv.ParseFloat(token.String(), 64)
		if math.IsInf(number, 0) {
			d.fail()
		}
		return vm.Number(number)
	case '[':
		list := d.world.VM.NewTable(0, 0)
		for n := 1; d.tokens.PeekKind() != ']'; n++ {
			if item := d.value(); !item.IsNil() {
				list.SetInt(n, item)
			}
		}
		d.next()
		return list.Value()
	case '{':
		object := d.world.VM.NewTable(0, 0)
		for d.tokens.PeekKind() != '}' {
			object.Set(d.value(), d.value())
		}
		d.next()
		return d.bufferOr(object)
	}
	return vm.Nil
}
