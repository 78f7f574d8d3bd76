package web

import (
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

const maxChatMetadata = 200

// chatMessage is a message on its way. Each side makes its own TextChatMessage of it.
type chatMessage struct {
	id, text, metadata string
	sent               datatype.DateTime
	sender             *account // nil for a system message
	holds              []vm.Value
}

func newChatMessage(w *engine.World, text, metadata string) chatMessage {
	cloud := CloudOf(w)
	cloud.chatMessages++
	return chatMessage{id: fmt.Sprint("message-", cloud.chatMessages), text: text, metadata: metadata, sent: datatype.DateTime(cloud.millis())}
}

// Say has a client's player type a line into the general chat.
func Say(client *engine.Side, text string) error {
	channel := defaultChannel(client, generalChannel)
	if channel == nil {
		return errors.New("the game has no channel TextChatService.TextChannels.RBXGeneral: turn on CreateDefaultTextChannels, or call SendAsync on a channel of its own")
	}
	newChatMessage(client.World, text, "").send(channel, func(*engine.Instance) {})
	return nil
}

func (m chatMessage) on(channel *engine.Instance, status string) *engine.Instance {
	var source *engine.Instance
	prefix := ""
	if m.sender != nil {
		source = textSource(channel, m.sender.id)
		prefix = m.sender.displayName + ":"
	}
	return member.NewRecord(channel.Side(), "TextChatMessage", "MessageId", m.id, "Text", m.text, "Metadata", m.metadata, "PrefixText", prefix,
		"Translation", "", "Timestamp", m.sent, "Status", member.EnumItem("TextChatMessageStatus", status), "TextChannel", channel, "TextSource", source,
		"BubbleChatMessageProperties", nil, "ChatWindowMessageProperties", nil)
}

// send starts on the sender's client, where done gets the final message in a later frame.
func (m chatMessage) send(channel *engine.Instance, done func(final *engine.Instance)) {
	client := channel.Side()
	m.sender = accountOf(players.LocalPlayer(client))
	m.holds = append(m.holds, channel.Value())
	draft := m.on(channel, "Sending")
	decorateChat(draft)
	member.Emit(client.Service("TextChatService"), "SendingMessage", draft)

	commands := triggeredCommands(client, m.text)
	for _, command := range commands {
		member.Emit(command, "Triggered", draft.Get("TextSource"), m.text)
	}
	// shown is nil for a message that nobody sees.
	answer := func(shown *chatMessage, status string) {
		final := m.on(channel, status)
		if shown != nil {
			final = shown.on(channel, status)
			member.Emit(players.LocalPlayer(client), "Chatted", m.text)
			receiveChat(final)
		}
		done(final)
	}
	sent := network.ToServer(client, func(player *engine.Instance) {
		shown, status := m.relay(player, network.Counterpart(channel, player.Side()), len(commands) > 0)
		network.ToClient(player, func(*engine.Side) { answer(shown, status) }, m.holds...)
	}, m.holds...)
	if !sent {
		client.World.After(0, func() { answer(map[bool]*chatMessage{true: &m}[len(commands) == 0], "Success") }, m.holds...)
	}
}

// relay is the server's part. It returns what the sender is to see, if anything.
func (m chatMessage) relay(player, channel *engine.Instance, isCommand bool) (shown *chatMessage, status string) {
	if channel == nil {
		return nil, "InvalidTextChannelPermissions"
	}
	source := textSource(channel, m.sender.id)
	if source == nil || source.Get("CanSend") == false {
		return nil, "InvalidTextChannelPermissions"
	}
	if len(m.metadata) > maxChatMetadata {
		m.text, m.metadata = "", ""
		return &m, "MessageTooLong"
	}
	member.Emit(player, "Chatted", m.text)
	for _, command := range triggeredCommands(channel.Side(), m.text) {
		isCommand = true
		member.Emit(command, "Triggered", source, m.text)
	}
	if isCommand {
		return nil, "Success"
	}
	asTyped := m.on(channel, "Success")
	m.text = CloudOf(channel.World()).filter(m.text)
	for _, listener := range member.ChildrenOfClass(channel, "TextSource") {
		deliver := func(allowed []vm.Value) {
			if to := players.PlayerOn(channel.Side(), userIDOf(listener)); to != nil && to != player && len(allowed) > 0 && allowed[0].Truthy() {
				network.ToClient(to, func(client *engine.Side) {
					if twin := network.Counterpart(channel, client); twin != nil {
						receiveChat(m.on(twin, "Success"))
					}
				})
			}
		}
		if callback := engine.Get[*engine.Callback](channel, "ShouldDeliverCallback"); callback != nil {
			callback.Start(deliver, asTyped.Value(), listener.Value())
		} else {
			deliver([]vm.Value{vm.True})
		}
	}
	return &m, "Success"
}

func decorateChat(message *engine.Instance) {
	for _, holder := range []*engine.Instance{message.Side().Service("TextChatService"), engine.Get[*engine.Instance](message, "TextChannel")} {
		callback := engine.Get[*engine.Callback](holder, "OnIncomingMessage")
		if callback == nil {
			continue
		}
		callback.Start(func(returned []vm.Value) {
			if changes := engine.InstanceOf(append(returned, vm.Nil)[0]); changes != nil && changes.IsA("TextChatMessageProperties") {
				for _, name := range []string{"PrefixText", "Text", "Translation"} {
					if text := engine.Get[string](changes, name); text != "" {
						message.Set(name, text)
					}
				}
			}
		}, message.Value())
	}
}

func receiveChat(message *engine.Instance) {
	channel := engine.Get[*engine.Instance](message, "TextChannel")
	decorateChat(message)
	member.Emit(channel, "MessageReceived", message)
	member.Emit(message.Side().Service("TextChatService"), "MessageReceived", message)
}
