package main

import (
	"regexp"
	"slices"
	"strings"
)

// A declaration is a TypeScript interface or one of its members. The files
// are printed by TypeScript itself, so indentation is enough to tell them apart.
type declaration struct {
	text    string   // on one line, without comments
	tags    []string // Roblox's tags from its doc comment, and "Deprecated"
	members []declaration
}

func (d declaration) tagged(tag string) bool { return slices.Contains(d.tags, tag) }

var (
	docComment     = regexp.MustCompile(`(?s)/\*\*.*?\*/`)
	tagsLine       = regexp.MustCompile(`\*\*Tags\*\*: (.*)`)
	interfaceBlock = regexp.MustCompile(`(?ms)^interface .*?^\}$`)
)

// docMark replaces a doc comment, whose prose would confuse the bracket matching.
const docMark = "\x00"

func parseInterfaces(file string) []declaration {
	file = docComment.ReplaceAllStringFunc(file, func(comment string) string {
		var tags string
		if match := tagsLine.FindStringSubmatch(comment); match != nil {
			tags = strings.ReplaceAll(match[1], ",", " ")
		}
		if strings.Contains(comment, "@deprecated") {
			tags += " Deprecated"
		}
		return docMark + tags + docMark
	})

	var interfaces []declaration
	end := 0
	for _, span := range interfaceBlock.FindAllStringIndex(file, -1) {
		block := file[end:span[1]]
		opening := span[0] - end + len(splitOutside(file[span[0]:span[1]], '{')[0])
		declared := parseDeclaration(block[:opening])
		declared.text = declared.text[strings.LastIndex(declared.text, "interface "):]
		for _, member := range splitOutside(block[opening+1:len(block)-1], ';') {
			if member := parseDeclaration(member); member.text != "" {
				declared.members = append(declared.members, member)
			}
		}
		interfaces = append(interfaces, declared)
		end = span[1]
	}
	return interfaces
}

func parseDeclaration(text string) declaration {
	var declared declaration
	for i, part := range strings.Split(text, docMark) {
		if isDoc := i%2 == 1; !isDoc {
			declared.text += part
		} else if declared.tags == nil {
			declared.tags = strings.Fields(part)
		}
	}
	declared.text = strings.Join(strings.Fields(declared.text), " ")
	return declared
}

// splitOutside splits text at each separator that is outside all brackets.
func splitOutside(text string, separator byte) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(text) {
		c := text[i]
		if c == separator && depth == 0 {
			parts = append(parts, text[start:i])
			start = i + 1
		}
		isArrow := c == '>' && i > 0 && text[i-1] == '='
		if strings.IndexByte("([{<", c) >= 0 {
			depth++
		} else if strings.IndexByte(")]}>", c) >= 0 && !isArrow {
			depth--
		}
	}
	return append(parts, text[start:])
}
