package project

import (
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// maxYAMLSize is lower than maxFileSize because the decoder may need a hundred times a file's size.
const maxYAMLSize = 4 << 20

func yamlModule(instance *tree.Instance, text string) error {
	file := instance.Origin.File
	if len(text) > maxYAMLSize {
		return tooLargeFor("YAML", file, maxYAMLSize)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, extra yaml.Node
	if err := decoder.Decode(&document); err != nil {
		return invalidYAML(file, err)
	}
	if err := decoder.Decode(&extra); err == nil {
		return &diag.Diagnostic{File: file, Line: extra.Line, Message: "a second YAML document starts here", Fix: "Give each document its own file."}
	} else if !errors.Is(err, io.EOF) {
		return invalidYAML(file, err)
	}
	return dataModule(instance, func(w *luauWriter) { w.yaml(document.Content[0]) })
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func invalidYAML(file string, err error) error {
	if errors.Is(err, io.EOF) {
		return &diag.Diagnostic{File: file, Message: "the file holds no YAML document", Fix: "Write {} for an empty table."}
	}
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	return &diag.Diagnostic{
		File: file, Line: line,
		Message: "invalid YAML: " + shorten(match[2]),
		Fix:     "Check the indentation (spaces, not tabs) and the quotes near here.",
	}
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (w *luauWriter) yaml(node *yaml.Node) {
	node = dealias(node)
	switch node.Kind {
	case yaml.MappingNode:
		w.dictionary(len(node.Content)/2, func(i int) {
			w.yamlKey(dealias(node.Content[2*i]))
			w.yaml(node.Content[2*i+1])
		})
		return
	case yaml.SequenceNode:
		w.array(len(node.Content), func(i int) { w.yaml(node.Content[i]) })
		return
	}
	switch scalar := yamlScalar(node).(type) {
	case nil:
		w.WriteString("nil")
	case bool:
		w.bool(scalar)
	case string:
		w.string(scalar)
	case float64:
		w.number(scalar)
	case int64:
		if scalar > 1<<53 {
			w.fail(node.Line, node.Value+" is too large for a Luau number to hold exactly", "Put it in quotes.")
		}
		w.number(float64(scalar))
	}
}

func (w *luauWriter) yamlKey(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		scalar := yamlScalar(node)
		if name, ok := scalar.(string); ok {
			w.key(name)
			return
		}
		if number, _ := scalar.(float64); scalar == nil || math.IsNaN(number) {
			w.fail(node.Line, "a Luau table cannot have the key "+strconv.Quote(node.Value), "Put it in quotes.")
		}
	}
	w.computedKey(func() { w.yaml(node) })
}

var yamlNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// yamlScalar types a scalar by YAML 1.2's core schema, as Rojo does. The
// library would follow YAML 1.1 for dates, 010 and 1_000.
func yamlScalar(node *yaml.Node) any {
	text := node.Value
	if node.Style != 0 && node.ShortTag() == "!!str" {
		return text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	}
	digits, base := text, 10
	if rest, ok := strings.CutPrefix(text, "0x"); ok {
		digits, base = rest, 16
	} else if rest, ok := strings.CutPrefix(text, "0o"); ok {
		digits, base = rest, 8
	}
	if integer, err := strconv.ParseInt(digits, base, 64); err == nil {
		return integer
	}
	if yamlNumber.MatchString(text) {
		number, _ := strconv.ParseFloat(text, 64)
		return number
	}
	return text
}
