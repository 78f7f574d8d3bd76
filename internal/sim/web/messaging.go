package web

import (
	"errors"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineMessaging(c *engine.Catalog) {
	c.Define("MessagingService", engine.Model{Members: engine.Members{
		"PublishAsync":   member.AsyncMethod(publish),
		"SubscribeAsync": member.AsyncMethod(subscribe),
	}})
}

const (
	maxTopicLength = 80
	maxMessageSize = 1 << 10
	maxSubscribes  = 240 // in a minute
)

var (
	messagesSent     = rate{600, 240}
	messagesPerTopic = rate{40, 80} // by servers, not players
	maxSubscriptions = rate{20, 8}
	messageDelay     = engine.TicksOf(0.1)
)

// subscriptions is the state of one server's MessagingService.
type subscriptions struct {
	topics           map[string]*engine.Signal
	sent, subscribes meter
}

func (box *subscriptions) Trace(m *vm.Marker) {
	for _, signal := range box.topics {
		m.Mark(signal.Value())
	}
}

func topicArg(c engine.Call) string {
	member.OnlyOnServer(c, "MessagingService can only be used on the server.")
	topic := c.Text(1)
	if topic == "" || len(topic) > maxTopicLength {
		c.World.Fail("MessagingService: A topic must have from 1 to %d characters.", maxTopicLength)
	}
	return topic
}

func subscribe(c engine.Call) member.Reply {
	topic, callback, box := topicArg(c), c.Callback(2), engine.StateOf[subscriptions](c.Self)
	return func() []any {
		count := 0
		for name, signal := range box.topics {
			count += signal.Listeners()
			if !signal.HasListeners() {
				delete(box.topics, name)
			}
		}
		if limit := maxSubscriptions.with(playerCount(c.Self.Side())); count >= limit {
			c.World.Fail("MessagingService: Too many subscriptions: this server may have %d.", limit)
		} else if !box.subscribes.admit(c.World.Now(), 1, maxSubscribes) {
			c.World.Fail("MessagingService: Too many subscribe requests.")
		}
		if box.topics[topic] == nil {
			engine.Put(&box.topics, topic, c.Self.NewSignal("Message"))
		}
		return member.Results(box.topics[topic].Connect(callback))
	}
}

func publish(c engine.Call) member.Reply {
	w, topic := c.World, topicArg(c)
	message, err := serialize(w, c.Arg(2), maxMessageSize, nil)
	if errors.Is(err, errTooLarge) {
		w.Fail("MessagingService: Message size exceeds the limit of 1 kB.")
	} else if err != nil {
		w.Fail("MessagingService: Cannot publish a message that JSON cannot hold.")
	}
	return func() []any {
		if !engine.StateOf[subscriptions](c.Self).sent.admit(w.Now(), 1, messagesSent.with(playerCount(c.Self.Side()))) {
			w.Fail("MessagingService: Too many publish requests.")
		}
		sent := w.Date().Unix()
		w.After(messageDelay, func() { deliverMessage(w, topic, message, sent) }, message.value)
		return nil
	}
}

// deliverMessage drops what is past the topic's limit, since delivery is only a best effort.
func deliverMessage(w *engine.World, topic string, message stored, sent int64) {
	var services []*engine.Instance
	for _, side := range w.Sides() {
		if service := side.FindService("MessagingService"); service != nil && side.Role != engine.Client && !side.Stopped() {
			services = append(services, service)
		}
	}
	if !member.EntryOf(&CloudOf(w).topics, topic).admit(w.Now(), 1, messagesPerTopic.with(len(services))) {
		return
	}
	for _, service := range services {
		signal := engine.StateOf[subscriptions](service).topics[topic]
		if signal == nil || service.Side().Closed() {
			continue
		}
		fire := func() {
			service.Side().Guard(func(*vm.Thread) {
				signal.FireEach(func() []vm.Value { return []vm.Value{member.Dictionary(w, "Data", message.copy(w), "Sent", sent)} })
			})
		}
		switch delivery := w.Decider.TopicDelivery(service.Side(), topic); {
		case delivery.Lost:
		case delivery.Delay > 0:
			w.After(delivery.Delay, fire, message.value, service.Value())
		default:
			fire()
		}
	}
}
