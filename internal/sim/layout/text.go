package layout

import (
	"math"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const (
	// glyphWidth is every character's width as a fraction of the text's size, since the simulator has no fonts.
	glyphWidth    = 0.5
	maxScaledSize = 100
)

// IsText reports whether a GuiObject has Text.
func IsText(i *engine.Instance) bool {
	return i.IsA("TextLabel") || i.IsA("TextButton") || i.IsA("TextBox")
}

var (
	markup   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->|</?[A-Za-z][^<>]*>`) })
	entities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'", "&amp;", "&")
)

// ContentText returns Text without the markup of rich text. The instance may also be a GetTextBoundsParams.
func ContentText(i *engine.Instance) string {
	content := engine.Get[string](i, "Text")
	if i.Get("RichText") != true {
		return content
	}
	return entities.Replace(markup().ReplaceAllStringFunc(content, func(tag string) string {
		if strings.Trim(tag, "</> ") == "br" {
			return "\n"
		}
		return ""
	}))
}

type text struct {
	content          string
	size, lineHeight float64
	wraps            bool
}

func textOf(i *engine.Instance) text {
	return text{ContentText(i), number(i, "TextSize"), number(i, "LineHeight"), i.Get("TextWrapped") == true || i.Get("TextScaled") == true}
}

// lines breaks between words, and inside a word that no line can hold.
func (t text) lines(width float64, each func(line string)) {
	perLine := math.MaxInt32
	if fitting := width/(t.size*glyphWidth) + slack; t.wraps && width > 0 && fitting < math.MaxInt32 {
		perLine = int(max(fitting, 1))
	}
	for rest := range strings.SplitSeq(t.content, "\n") {
		for {
			// end is where the first character that does not fit begins.
			end := 0
			for count := 0; count < perLine && end < len(rest); count++ {
				_, size := utf8.DecodeRuneInString(rest[end:])
				end += size
			}
			if end == len(rest) {
				each(rest)
				break
			}
			next := end
			if space := strings.LastIndexByte(rest[:end+1], ' '); space >= 0 {
				end = space
				next = space + 1
			}
			each(rest[:end])
			rest = rest[next:]
		}
	}
}

func (t text) measure(room vec) vec {
	longest, count := 0, 0
	t.lines(room[horizontal], func(line string) {
		longest = max(longest, utf8.RuneCountInString(line))
		count++
	})
	return vec{math.Ceil(float64(longest) * t.size * glyphWidth), t.size + float64(float64(count-1)*t.size*t.lineHeight)}
}

// MeasureText estimates the size of text that wraps at a width, or with zero does not.
func MeasureText(content string, size, width float64) value.Vector2 {
	return text{content, size, 1, true}.measure(vec{width, 0}).vector2()
}

// TextBounds estimates the size of an object's text on the screen, and whether it fits. Text with no parent takes no space.
func TextBounds(i *engine.Instance) (bounds value.Vector2, fits bool) {
	n := sizesOf(i).boxes[i]
	t, room := n.fittedText()
	if i.Parent() != nil {
		bounds = t.measure(room).times(float64(n.Scale)).vector2()
	}
	return bounds, !t.overflows(room)
}

func (t text) overflows(room vec) bool {
	size := t.measure(room)
	return size.atMost(room) != size
}

// fittedText returns the text at the size that TextScaled gives it, and the room that it has.
func (n *node) fittedText() (t text, room vec) {
	i := n.Instance
	before, after := n.margins(n.size)
	t = textOf(i)
	room = n.size.sub(before).sub(after)
	if i.Get("TextScaled") == true {
		least, most := 1, maxScaledSize
		if limit := i.Find(false, func(child *engine.Instance) bool { return child.IsA("UITextSizeConstraint") }); limit != nil {
			least = whole(limit, "MinTextSize")
			most = min(whole(limit, "MaxTextSize"), most)
		}
		t.size = float64(max(least, sort.Search(most, func(below int) bool {
			t.size = float64(below + 1)
			return t.overflows(room)
		})))
	}
	return t, room
}

// Line is one line of an object's text on the screen, before any rotation.
type Line struct {
	Text   string
	Corner value.Vector2
	Height float64
}

// Lines estimates where an object's text is.
func Lines(i *engine.Instance) (lines []Line) {
	n := treeOf(i).boxes[i]
	t, room := n.fittedText()
	before, _ := n.margins(n.size)
	align := vec{share(item(i, "TextXAlignment")), share(item(i, "TextYAlignment"))}
	height := t.measure(room)[vertical]
	scale := float64(n.Scale)
	t.lines(room[horizontal], func(line string) {
		size := vec{float64(float64(utf8.RuneCountInString(line)) * t.size * glyphWidth), height}
		corner := before.add(room.sub(size).mul(align)).add(vec{0, t.size * t.lineHeight}.times(float64(len(lines))))
		lines = append(lines, Line{line, vecOf(n.Rect.Min).add(corner.times(scale)).vector2(), t.size * scale})
	})
	return lines
}
