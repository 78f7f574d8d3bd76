package modelfile

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

type xmlReader struct {
	*builder
	scanner
	byReferent map[string]*tree.Instance
	shared     map[string]string
	// pending holds the properties that name something which may come later in the file.
	pending []pendingProperty
	err     error
}

type pendingProperty struct {
	instance *tree.Instance
	field    *field
	element  element
}

func decodeXML(b *builder, data []byte) error {
	// Neither decoder can fail: the one for UTF-16 replaces what it cannot read.
	var text strings.Builder
	text.Grow(len(data))
	_, _ = io.Copy(&text, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	r := &xmlReader{builder: b, byReferent: map[string]*tree.Instance{}, shared: map[string]string{}}
	r.text = strings.ReplaceAll(text.String(), "\r\n", "\n")

	root, _ := r.child(tag{}, nil)
	if root.name != "roblox" {
		return &diag.Diagnostic{File: b.file, Message: "this is not a Roblox model or place", Fix: fixBySaving}
	}
	r.content(root, b.root, 0)
	if rest := strings.TrimLeft(r.text[r.at:], " \t\n\r\x00"); strings.Contains(rest, "<Item") || strings.Contains(rest, "<roblox") {
		r.fail(len(r.text)-len(rest), "there is more after </roblox>")
	}
	r.settlePending()
	if r.err == nil && r.problem != "" {
		return &diag.Diagnostic{File: b.file, Line: r.line(r.problemAt), Message: r.problem, Fix: "Correct it there, or save the file again from Studio."}
	}
	return r.err
}

// stop ends the reading, if err is an error.
func (r *xmlReader) stop(err error) {
	if err != nil && r.err == nil {
		r.err = err
		r.fail(0, "stopped")
	}
}

// content reads what is inside <roblox> or an <Item>.
func (r *xmlReader) content(parent tag, instance *tree.Instance, depth int) {
	for t, ok := r.child(parent, nil); ok; t, ok = r.child(parent, nil) {
		switch {
		case t.name == "Item":
			instance.Children = append(instance.Children, r.item(t, depth+1))
		case t.name == "Properties" && depth > 0:
			for property, ok := r.child(t, nil); ok; property, ok = r.child(t, nil) {
				r.property(instance, r.element(property, 0))
			}
		case t.name == "SharedStrings":
			for _, e := range r.element(t, 0).children {
				r.shared[r.attribute(e.tag, "md5")] = r.base64(&e)
			}
		default:
			r.element(t, 0)
		}
	}
}

func (r *xmlReader) item(t tag, depth int) *tree.Instance {
	class := strings.Clone(r.attribute(t, "class"))
	instance := &tree.Instance{Name: class, Class: class}
	if class == "" {
		r.fail(t.at, "this <Item> has no class")
	}
	if depth > maxDepth {
		r.stop(r.tooDeep(r.line(t.at)))
	}
	r.stop(r.reserve(1, 0))
	if name := r.attribute(t, "referent"); name != "" && name != nullReferent {
		r.byReferent[name] = instance
	}
	r.content(t, instance, depth)
	return instance
}

const nullReferent = "null"

func (r *xmlReader) property(instance *tree.Instance, e element) {
	name := r.attribute(e.tag, "name")
	if name == "" {
		r.fail(e.at, "this <%s> has no name", e.name)
	}
	r.stop(r.reserve(0, 1))
	f := r.fields.get(instance.Class, name)
	switch e.name {
	case "Ref", "SharedString", "NetAssetRef":
		r.pending = append(r.pending, pendingProperty{instance, f, e})
		return
	}
	if v, known := r.value(&e, name); known {
		r.set(instance, f, v)
	} else {
		r.warn("%s.%s is left out, because rbxls does not know its type, %s", instance.Class, name, e.name)
	}
}

func (r *xmlReader) settlePending() {
	for _, p := range r.pending {
		key := strings.TrimSpace(p.element.text)
		text, defined := r.shared[key]
		switch {
		case p.element.name == "Ref":
			r.link(p.instance, p.field, r.byReferent[key])
		case !defined && key != "":
			r.fail(p.element.at, "<SharedStrings> has no entry %.40q", key)
		case p.element.name == "NetAssetRef":
			r.set(p.instance, p.field, value.NetAssetRef(text))
		default:
			r.set(p.instance, p.field, value.SharedString(text))
		}
	}
}
