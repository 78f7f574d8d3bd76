package web

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineChat(c *engine.Catalog) {
	c.OnPlayerJoined(func(player *engine.Instance) {
		for _, name := range defaultChannels {
			if channel := defaultChannel(player.Side(), name); channel != nil {
				addTextSource(channel, player)
			}
		}
	})
	c.OnPlayerLeaving(func(player *engine.Instance) {
		for _, i := range player.Side().Service("TextChatService").Descendants() {
			if i.IsA("TextSource") && userIDOf(i) == userIDOf(player) {
				i.Discard()
			}
		}
	})
	c.Define("TextChatService", engine.Model{Members: engine.Members{
		"ChatVersion":             member.StoredOr("ChatVersion", member.EnumItem("ChatVersion", "TextChatService")),
		"CanUsersDirectChatAsync": member.AsyncQuery(func(c engine.Call) any { return member.List(c.World, member.IDsArg(c, 2)) }),
		"DisplayBubble":           member.AsInert(member.Action(func(c engine.Call) { member.Emit(c.Self, "BubbleDisplayed", c.Instance(1), c.Text(2)) }), "BubbleDisplayed fires"),
	}.With(member.AsyncAnswer(true), "CanUserChatAsync", "CanUsersChatAsync").
		With(member.Modelled, "MessageReceived", "SendingMessage", "OnIncomingMessage", "BubbleDisplayed").
		With(member.Inert, "OnBubbleAdded", "OnChatWindowAdded")})
	c.Define("TextChannel", engine.Model{Members: member.WithStored(engine.Members{
		"SendAsync":              member.Method(sendAsync),
		"DisplaySystemMessage":   member.Query(displaySystemMessage),
		"AddUserAsync":           member.AsyncMethod(addChatUser),
		"SetDirectChatRequester": member.Action(func(c engine.Call) { c.Self.Set("DirectChatRequester", member.ClassArg(c, 1, "Player")) }),
	}, "DirectChatRequester").With(member.Modelled, "MessageReceived", "OnIncomingMessage", "ShouldDeliverCallback")})
	c.Define("TextSource", engine.Model{Members: engine.Members{"UserId": member.StoredOr("UserId", 0), "CanSend": member.StoredOr("CanSend", true)}})
	c.Define("TextChatCommand", engine.Model{Members: engine.Members{"Triggered": member.Modelled}})
	c.Define("Player", engine.Model{Members: engine.Members{"Chatted": member.Modelled}})
	c.Define("ChatWindowConfiguration", engine.Model{Members: engine.Members{
		"DeriveNewMessageProperties": member.Query(func(c engine.Call) any { return c.Self.Side().New("ChatWindowMessageProperties") }),
	}})
	c.Define("ChatInputBarConfiguration", engine.Model{Members: engine.Members{"IsFocused": member.Constant(false)}})
	c.Define("Chat", engine.Model{Members: engine.Members{
		"Chat":    member.AsInert(member.Action(chatBubble), "Chatted fires"),
		"Chatted": member.Modelled,
	}.With(member.AsyncAnswer(true), "CanUserChatAsync", "CanUsersChatAsync").With(member.Inert, "SetBubbleChatSettings", "RegisterChatCallback")})
}

const generalChannel = "RBXGeneral"

var defaultChannels = []string{generalChannel, "RBXSystem"}

// SetUpChat creates the chat's default settings and channels.
func SetUpChat(side *engine.Side) {
	if side.Role == engine.Edit {
		return
	}
	service := side.Service("TextChatService")
	ensure := func(parent *engine.Instance, class, name string) *engine.Instance {
		child := parent.Child(name)
		if child == nil {
			child = side.New(class)
			child.SetName(name)
			child.SetParent(parent)
		}
		return child
	}
	for _, class := range []string{"ChatWindowConfiguration", "ChatInputBarConfiguration", "BubbleChatConfiguration", "ChannelTabsConfiguration"} {
		ensure(service, class, class)
	}
	if service.Get("CreateDefaultCommands") != false {
		ensure(service, "Folder", "TextChatCommands")
	}
	if service.Get("CreateDefaultTextChannels") != false {
		for _, name := range defaultChannels {
			ensure(ensure(service, "Folder", "TextChannels"), "TextChannel", name)
		}
	}
}

func defaultChannel(side *engine.Side, name string) *engine.Instance {
	if folder := side.Service("TextChatService").Child("TextChannels"); folder != nil {
		return folder.Find(false, func(child *engine.Instance) bool { return child.Name() == name && child.IsA("TextChannel") })
	}
	return nil
}

func textSource(channel *engine.Instance, userID int64) *engine.Instance {
	return channel.Find(false, func(child *engine.Instance) bool { return child.IsA("TextSource") && userIDOf(child) == userID })
}

func addTextSource(channel, player *engine.Instance) (source *engine.Instance, added bool) {
	source = textSource(channel, userIDOf(player))
	if source != nil {
		return source, false
	}
	source = member.NewRecord(channel.Side(), "TextSource", "UserId", userIDOf(player))
	source.SetName(player.Name())
	source.SetParent(channel)
	return source, true
}

func addChatUser(c engine.Call) member.Reply {
	member.OnlyOnServer(c, "AddUserAsync can only be called on the server.")
	id := member.IDArg(c, 1)
	return func() []any {
		if player := players.PlayerOn(c.Self.Side(), id); player != nil {
			return member.Results(addTextSource(c.Self, player))
		}
		return member.Results(nil, false)
	}
}

func chatBubble(c engine.Call) {
	part, text, color := c.Instance(1), c.Text(2), member.EnumItem("ChatColor", member.ItemArg(c, 3, "ChatColor", "Blue"))
	member.Emit(c.Self, "Chatted", part, text, color)
	network.ToReplicas(part, func(twin *engine.Instance) { member.Emit(twin.Side().Service("Chat"), "Chatted", twin, text, color) })
}

// triggeredCommands returns the commands whose alias is the first word of a text.
func triggeredCommands(side *engine.Side, text string) []*engine.Instance {
	word, _, _ := strings.Cut(text, " ")
	return slices.DeleteFunc(side.Service("TextChatService").Descendants(), func(i *engine.Instance) bool {
		matches := func(alias string) bool { return word != "" && strings.EqualFold(engine.Get[string](i, alias), word) }
		return !i.IsA("TextChatCommand") || i.Get("Enabled") == false || !matches("PrimaryAlias") && !matches("SecondaryAlias")
	})
}

func displaySystemMessage(c engine.Call) any {
	member.OnlyOnClient(c, "DisplaySystemMessage can only be called on a client.")
	message := newChatMessage(c.World, c.Text(1), member.TextOr(c, 2, "")).on(c.Self, "Success")
	receiveChat(message)
	return message
}

func sendAsync(c engine.Call) vm.Result {
	member.OnlyOnClient(c, "SendAsync can only be called on a client.")
	message := newChatMessage(c.World, c.Text(1), member.TextOr(c, 2, ""))
	r, result := member.NewRequest(c)
	message.holds = r.Holding
	message.send(c.Self, func(final *engine.Instance) { c.World.Wake(r.Waiter, final.Value()) })
	return result
}
