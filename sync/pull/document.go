package pull

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a JSON file whose comments, order and layout are kept when it is edited.
type document struct {
	root   hujson.Value
	step   string // of its indentation
	edited bool
}

// A layout is how the entries of one object or array are set out.
type layout struct {
	doc    *document
	indent string // of the line that it starts on
	inline bool   // its entries share that line
}

type object struct {
	layout
	*hujson.Object
}

type array struct {
	layout
	*hujson.Array
}

func newDocument() *document {
	return &document{root: hujson.Value{Value: &hujson.Object{}, AfterExtra: hujson.Extra("\n")}, step: "  "}
}

var errChanged = errors.New("it changed during the pull")

// parseDocument returns an empty document along with any error.
func parseDocument(text string) (*document, error) {
	root, err := hujson.Parse([]byte(strings.TrimSuffix(text, "\n") + "\n"))
	top, isObject := root.Value.(*hujson.Object)
	if err != nil || !isObject {
		return newDocument(), errChanged
	}
	doc := &document{root: root, step: "  "}
	if len(top.Members) > 0 {
		indent, _ := indentOf(top.Members[0].Name.BeforeExtra)
		doc.step = cmp.Or(indent, doc.step)
	}
	return doc, nil
}

func (d *document) text() string { return string(d.root.Pack()) }

func (d *document) top() object { return layout{doc: d}.object(d.root.Value) }

// indentOf returns the indentation of what follows some space, if that starts a line.
func indentOf(space hujson.Extra) (indent string, startsLine bool) {
	i := bytes.LastIndexByte(space, '\n')
	line := string(space[i+1:])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], i >= 0
}

// object returns the zero object for a value of another kind.
func (l layout) object(v hujson.ValueTrimmed) object {
	o, _ := v.(*hujson.Object)
	if o != nil && len(o.Members) > 0 {
		l.inline = !bytes.Contains(o.Members[0].Name.BeforeExtra, []byte("\n"))
	}
	return object{l, o}
}

// after returns the layout of an entry that has this space before it.
func (l layout) after(space hujson.Extra) layout {
	if indent, startsLine := indentOf(space); startsLine {
		l.indent = indent
	}
	return l
}

// appendSpace returns the space before a new last entry, and lays out the end anew.
// A comment after the old last entry stays on its line, and so does a trailing comma.
func (l layout) appendSpace(end *hujson.Extra, last, added *hujson.Value) hujson.Extra {
	l.doc.edited = true
	if last != nil && last.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{}
	}
	comments := string(bytes.TrimRight(*end, " \t\n"))
	if l.inline && comments == "" {
		if last == nil {
			*end = hujson.Extra(" ")
		}
		return hujson.Extra(" ")
	}
	*end = hujson.Extra("\n" + l.indent)
	return hujson.Extra(comments + "\n" + l.indent + l.doc.step)
}

// keepComments moves the comments before a removed entry to the next one.
func (l layout) keepComments(before hujson.Extra, following *hujson.Extra) {
	l.doc.edited = true
	if bytes.ContainsRune(before, '/') {
		*following = slices.Concat(before, bytes.TrimLeft(*following, " \t\n"))
	}
}

func (o object) index(keys ...string) int {
	if o.Object != nil {
		for i, member := range slices.Backward(o.Members) {
			if slices.Contains(keys, member.Name.Value.(hujson.Literal).String()) {
				return i
			}
		}
	}
	return -1
}

func (o object) has(keys ...string) bool {
	i := o.index(keys...)
	return i >= 0 && o.Members[i].Value.Value.Kind() != 'n'
}

func (o object) keys() (keys []string) {
	if o.Object != nil {
		for _, member := range o.Members {
			keys = append(keys, member.Name.Value.(hujson.Literal).String())
		}
	}
	return keys
}

// find returns the object under any of a key's spellings, or the zero object.
func (o object) find(keys ...string) object {
	i := o.index(keys...)
	if i < 0 {
		return object{}
	}
	return o.after(o.Members[i].Name.BeforeExtra).object(o.Members[i].Value.Value)
}

// object is find, which adds the object if there is none.
func (o object) object(keys ...string) object {
	if o.find(keys...).Object == nil {
		o.remove(keys...)
		o.set(keys[0], "{}")
	}
	return o.find(keys...)
}

func (o object) array(keys ...string) array {
	if !o.has(keys...) {
		o.remove(keys...)
		o.set(keys[0], "[]")
	}
	member := o.Members[o.index(keys...)]
	a := array{o.after(member.Name.BeforeExtra), member.Value.Value.(*hujson.Array)}
	if len(a.Elements) > 0 {
		a.inline = !bytes.Contains(a.Elements[0].BeforeExtra, []byte("\n"))
	}
	return a
}

// set takes a value as JSON.
func (o object) set(key, text string) {
	v, _ := hujson.Parse([]byte(text)) // it is our own
	if i := o.index(key); i >= 0 {
		o.Members[i].Value.Value = v.Value
		o.doc.edited = true
		return
	}
	v.BeforeExtra = hujson.Extra(" ")
	var last *hujson.Value
	if len(o.Members) > 0 {
		last = &o.Members[len(o.Members)-1].Value
	}
	name := hujson.Value{BeforeExtra: o.appendSpace(&o.AfterExtra, last, &v), Value: hujson.Literal(quote(key))}
	o.Members = append(o.Members, hujson.ObjectMember{Name: name, Value: v})
}

// setStrings gives a key a list with a line for each text, unless it has those already.
func (o object) setStrings(key string, texts []string) {
	if i := o.index(key); i >= 0 {
		old, isList := o.Members[i].Value.Value.(*hujson.Array)
		if isList && slices.EqualFunc(old.Elements, texts, func(v hujson.Value, text string) bool {
			literal, isLiteral := v.Value.(hujson.Literal)
			return isLiteral && literal.String() == text
		}) {
			return
		}
	}
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = "\n    " + quote(text)
	}
	o.set(key, "["+strings.Join(lines, ",")+"\n  ]")
}

func (o object) remove(keys ...string) {
	for i := o.index(keys...); i >= 0; i = o.index(keys...) {
		following := &o.AfterExtra
		if i+1 < len(o.Members) {
			following = &o.Members[i+1].Name.BeforeExtra
		}
		o.keepComments(o.Members[i].Name.BeforeExtra, following)
		o.Members = slices.Delete(o.Members, i, i+1)
	}
}

// prune removes an object that has nothing left in it, not even a comment.
func (o object) prune(keys ...string) {
	if inner := o.find(keys...); inner.Object != nil && len(inner.Members) == 0 && !bytes.ContainsRune(inner.AfterExtra, '/') {
		o.remove(keys...)
	}
}

func (a array) at(i int) object {
	return a.after(a.Elements[i].BeforeExtra).object(a.Elements[i].Value)
}

func (a array) add() object {
	v := hujson.Value{Value: &hujson.Object{}}
	var last *hujson.Value
	if len(a.Elements) > 0 {
		last = &a.Elements[len(a.Elements)-1]
	}
	v.BeforeExtra = a.appendSpace(&a.AfterExtra, last, &v)
	a.Elements = append(a.Elements, v)
	return a.at(len(a.Elements) - 1)
}

func (a array) remove(i int) {
	following := &a.AfterExtra
	if i+1 < len(a.Elements) {
		following = &a.Elements[i+1].BeforeExtra
		if string(*following) == " " {
			*following = a.Elements[i].BeforeExtra
			a.Elements[i].BeforeExtra = nil
		}
	}
	a.keepComments(a.Elements[i].BeforeExtra, following)
	a.Elements = slices.Delete(a.Elements, i, i+1)
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string, into memory
	return strings.TrimSuffix(out.String(), "\n")
}
