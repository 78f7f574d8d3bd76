package timeline

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

//go:embed page/*.html page/*.css page/*.js
var pageFiles embed.FS

// modules are in an order in which each comes after those that it imports.
var modules = []string{"dom", "model", "axis", "marks", "lanes", "list", "details", "pictures", "main"}

// The data is in base64, in which no text of a user's can end the element.
const (
	dataStart = `<script id="data" type="application/gzip">`
	dataEnd   = `</script>`
)

func pageFile(name string) string {
	text, err := pageFiles.ReadFile("page/" + name)
	if err != nil {
		panic(err) // the files are built in
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n") // as a browser does, before it checks the script's hash
}

// script joins the modules into one, since a page that is one file can import nothing.
var script = sync.OnceValue(func() string {
	var joined strings.Builder
	for _, module := range modules {
		joined.WriteString(pageFile(module + ".js"))
	}
	return regexp.MustCompile(`(?m)^import .*\n|^export `).ReplaceAllString(joined.String(), "")
})

// ScriptPolicy is the part of a Content-Security-Policy that lets a timeline's script run, and no other.
func ScriptPolicy() string {
	hash := sha256.Sum256([]byte(script()))
	return "script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// Page returns one HTML file that needs no other, and forbids itself the network.
func (t *Timeline) Page() []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(t), packer.Close()); err != nil {
		panic(err) // it is plain data, and its times are finite
	}
	return []byte(strings.NewReplacer(
		"{{policy}}", ScriptPolicy(),
		"{{title}}", html.EscapeString(strings.ToValidUTF8(t.Title, "?")),
		"{{style}}", pageFile("page.css"),
		"{{data}}", dataStart+base64.StdEncoding.EncodeToString(packed.Bytes())+dataEnd,
		"{{script}}", script(),
	).Replace(pageFile("page.html")))
}

// Read returns the timeline that a Page shows.
func Read(page []byte) (*Timeline, error) {
	_, data, _ := bytes.Cut(page, []byte(dataStart))
	data, _, _ = bytes.Cut(data, []byte(dataEnd))
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(data)))
	if err != nil {
		return nil, errors.New("it is not a timeline")
	}
	t := &Timeline{}
	return t, json.NewDecoder(unpacked).Decode(t)
}
