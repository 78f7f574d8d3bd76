package robloxts

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/testing/discover"
)

// sketch writes a test as phrase@first-last line, with ? for a computed name, and a block's tests in braces.
func sketch(nodes []*discover.Node) string {
	var parts []string
	for _, node := range nodes {
		text := fmt.Sprintf("%s@%d-%d", node.Phrase, node.Line, node.Range.End.Line)
		text += map[discover.Modifier]string{discover.Skip: " skip", discover.Focus: " focus"}[node.Modifier]
		if node.Dynamic {
			text = "?" + text
		}
		if node.Kind == discover.Describe {
			text += "{" + sketch(node.Children) + "}"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

var outlines = map[string]string{
	"export = () => {\ndescribe('a', () => {\nSKIP();\nit(`b`, () => {});\n});\n};":                           "a@2-5 skip{b@4-4}",
	"export = function (): void {\r\nitFOCUS(\r\n'it\\'s \\u{e9}\\n', function () {},\r\n);\r\n};":            "it's é\n@2-4 focus",
	"describe.skip('a', async () => { test.only('b', () => {}); it.todo('c') })":                              "a@1-1 skip{b@1-1 focus, c@1-1 skip}",
	"it.each<[a: number]>([[1]])('%d', (a) => {});\nit('a' + b, f);\nit(`${`}`})`, f);\nit('c', f)":           "?%d@1-1, ?@2-2, ?@3-3, c@4-4",
	"function shared() {\nit('a', f);\n}\nconst more = () => it('b', f);\nit('c', f);":                        "?a@2-2, ?b@4-4, c@5-5",
	"describe('a', () => {\nrows.forEach((row) => {\nit('b', f);\n});\nit('c', f);\n});":                      "a@1-6{?b@3-3, c@5-5}",
	"// it('a', f)\n/* it('b', f) */ const s = \"it('c', f)\"; x.it('d', f); class A { test(a: B) {} }":       "",
	"it('a', () => {\nrender(<text Text=\")\" />, <b>don't</b>\n);\n});\ndescribe('open', () => {\nit('b', f": "a@1-4, open@5-6{b@6-6}",
}

func TestTestsInTypeScript(t *testing.T) {
	for source, want := range outlines {
		if got := sketch(Tests(source)); got != want {
			t.Errorf("%s\nhas %q, want %q", source, got, want)
		}
	}
}

func TestDamagedTypeScriptHasOrderedRanges(t *testing.T) {
	for source := range outlines {
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			damaged := string(testenv.Damage(random, []byte(source)))
			for _, node := range Tests(damaged[:random.IntN(len(damaged)+1)]) {
				if node.Range.End.Line < node.Range.Start.Line {
					t.Fatalf("%q has a test that ends before it begins", damaged)
				}
			}
		}
	}
}
