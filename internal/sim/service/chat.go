package service

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func init() { register(defineChat) }

func defineChat(c *catalog) {
	c.OnSide(setUpChat)
	c.OnPlayerJoined(func(player *instance) {
		for _, name := range defaultChannels {
			if channel := defaultChannel(player.Side(), name); channel != nil {
				addTextSource(channel, player)
			}
		}
	})
	c.OnPlayerLeaving(func(player *instance) {
		for _, i := range player.Side().Service("TextChatService").Descendants() {
			if i.IsA("TextSource") && userIDOf(i) == userIDOf(player) {
				i.Discard()
			}
		}
	})
	c.Define("TextChatService", model{Members: members{
		"ChatVersion": storedOr("ChatVersion", enumItem("ChatVersion", "TextChatService")),
		"CanUsersDirectChatAsync": remoteQuery(func(c call) any {
			return arrayOf(c.World, idsArg(c, 2), func(id int64) any { return id })
		}),
		"DisplayBubble": asInert(action(func(c call) { emit(c.Self, "BubbleDisplayed", c.Instance(1), c.Text(2)) }), "BubbleDisplayed fires"),
	}.With(remoteAnswer(true), "CanUserChatAsync", "CanUsersChatAsync").
		With(modelled, "MessageReceived", "SendingMessage", "OnIncomingMessage", "BubbleDisplayed").
		With(inert, "OnBubbleAdded", "OnChatWindowAdded")})
	c.Define("TextChannel", model{Members: withStored(members{
		"SendAsync":              method(sendAsync),
		"DisplaySystemMessage":   query(displaySystemMessage),
		"AddUserAsync":           remoteMethod(addChatUser),
		"SetDirectChatRequester": action(func(c call) { c.Self.Set("DirectChatRequester", classArg(c, 1, "Player")) }),
	}, "DirectChatRequester").With(modelled, "MessageReceived", "OnIncomingMessage", "ShouldDeliverCallback")})
	c.Define("TextSource", model{Members: members{"UserId": storedOr("UserId", 0), "CanSend": storedOr("CanSend", true)}})
	c.Define("TextChatCommand", model{Members: members{"Triggered": modelled}})
	c.Define("Player", model{Members: members{"Chatted": modelled}})
	c.Define("ChatWindowConfiguration", model{Members: members{
		"DeriveNewMessageProperties": query(func(c call) any { return c.Self.Side().New("ChatWindowMessageProperties") }),
	}})
	c.Define("ChatInputBarConfiguration", model{Members: members{"IsFocused": constant(false)}})
	c.Define("Chat", model{Members: members{
		"Chat":    asInert(action(chatBubble), "Chatted fires"),
		"Chatted": modelled,
	}.With(remoteAnswer(true), "CanUserChatAsync", "CanUsersChatAsync").With(inert, "SetBubbleChatSettings", "RegisterChatCallback")})
}

const generalChannel = "RBXGeneral"

var defaultChannels = []string{generalChannel, "RBXSystem"}

func setUpChat(side *engine.Side) {
	if side.Role == engine.Edit {
		return
	}
	service := side.Service("TextChatService")
	ensure := func(parent *instance, class, name string) *instance {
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

func defaultChannel(side *engine.Side, name string) *instance {
	if folder := side.Service("TextChatService").Child("TextChannels"); folder != nil {
		return folder.Find(false, func(child *instance) bool { return child.Name() == name && child.IsA("TextChannel") })
	}
	return nil
}

func textSource(channel *instance, userID int64) *instance {
	return channel.Find(false, func(child *instance) bool { return child.IsA("TextSource") && userIDOf(child) == userID })
}

func addTextSource(channel, player *instance) (source *instance, added bool) {
	source = textSource(channel, userIDOf(player))
	if source != nil {
		return source, false
	}
	source = newRecord(channel.Side(), "TextSource", "UserId", userIDOf(player))
	source.SetName(player.Name())
	source.SetParent(channel)
	return source, true
}

func addChatUser(c call) reply {
	onlyOnServer(c, "AddUserAsync can only be called on the server.")
	id := idArg(c, 1)
	return func() []any {
		if player := playerOn(c.Self.Side(), id); player != nil {
			return results(addTextSource(c.Self, player))
		}
		return results(nil, false)
	}
}

func chatBubble(c call) {
	part, text, color := c.Instance(1), c.Text(2), enumItem("ChatColor", itemArg(c, 3, "ChatColor", "Blue"))
	emit(c.Self, "Chatted", part, text, color)
	network.ToTwins(part, func(twin *instance) { emit(twin.Side().Service("Chat"), "Chatted", twin, text, color) })
}

// triggeredCommands returns the commands whose alias is the first word of a text.
func triggeredCommands(side *engine.Side, text string) []*instance {
	word, _, _ := strings.Cut(text, " ")
	return slices.DeleteFunc(side.Service("TextChatService").Descendants(), func(i *instance) bool {
		matches := func(alias string) bool { return word != "" && strings.EqualFold(engine.Get[string](i, alias), word) }
		return !i.IsA("TextChatCommand") || i.Get("Enabled") == false || !matches("PrimaryAlias") && !matches("SecondaryAlias")
	})
}

func displaySystemMessage(c call) any {
	onlyOnClient(c, "DisplaySystemMessage can only be called on a client.")
	message := newChatMessage(c.World, c.Text(1), textOr(c, 2, "")).on(c.Self, "Success")
	receiveChat(message)
	return message
}

func sendAsync(c call) vm.Result {
	onlyOnClient(c, "SendAsync can only be called on a client.")
	message := newChatMessage(c.World, c.Text(1), textOr(c, 2, ""))
	r, result := newRequest(c)
	message.holds = r.holding
	message.send(c.Self, func(final *instance) { c.World.Wake(r.waiter, final.Value()) })
	return result
}
