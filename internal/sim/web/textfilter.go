package web

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineTextFilter(c *engine.Catalog) {
	const limit = "hides only the words that a scenario names"
	filtered := member.AsyncQuery(func(c engine.Call) any { return engine.StateOf[filteredText](c.Self).text })
	c.Define("TextService", engine.Model{Members: engine.Members{"FilterStringAsync": member.Limited(member.AsyncQuery(filterString), limit)}})
	c.Define("TextFilterResult", engine.Model{Members: engine.Members{
		"GetChatForUserAsync": member.AsyncAnswer(""),
	}.With(filtered, "GetNonChatStringForBroadcastAsync", "GetNonChatStringForUserAsync")})
	c.Define("Chat", engine.Model{Members: engine.Members{}.With(member.Limited(member.AsyncQuery(func(c engine.Call) any {
		member.ClassArg(c, 2, "Player")
		return CloudOf(c.World).filter(c.Text(1))
	}), limit), "FilterStringAsync", "FilterStringForBroadcast", "FilterStringForPlayerAsync")})
}

// filteredText is the state of a TextFilterResult.
type filteredText struct{ text string }

// FilterWord makes the text filter put # for each character of a word, in any case.
func (cloud *Cloud) FilterWord(word string) {
	cloud.filtered = append(cloud.filtered, regexp.MustCompile("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(word, "\uFFFD"))))
}

func (cloud *Cloud) filter(text string) string {
	for _, word := range cloud.filtered {
		text = word.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("#", utf8.RuneCountInString(found)) })
	}
	return text
}

func filterString(c engine.Call) any {
	member.OnlyOnServer(c, "FilterStringAsync can only be called on the server.")
	text := c.Text(1)
	if players.PlayerOn(c.Self.Side(), member.IDArg(c, 2)) == nil {
		c.World.Fail("FilterStringAsync: the sender must be connected to the current server.")
	}
	result := c.Self.Side().New("TextFilterResult")
	engine.StateOf[filteredText](result).text = CloudOf(c.World).filter(text)
	return result
}
