package engine

// Link is how good the connection is between a client and its server, in each direction.
type Link struct {
	Latency Ticks
	// Jitter is the most that a message takes beyond Latency.
	Jitter Ticks
	// Loss is the share of unreliable events that never arrive, from 0 to 1.
	Loss float64
}

// Links is the default Decider's network.
type Links struct {
	// Link is for each player who has none in PlayerLinks, which is by name.
	Link        Link
	PlayerLinks map[string]Link
}

// LinkOf returns a client's link.
func (l *Links) LinkOf(client *Side) Link {
	if own, found := l.PlayerLinks[client.Player]; found {
		return own
	}
	return l.Link
}

// LongestDelay is the most that any message takes.
func (l *Links) LongestDelay() Ticks {
	longest := l.Link.Latency + l.Link.Jitter
	for _, link := range l.PlayerLinks {
		longest = max(longest, link.Latency+link.Jitter)
	}
	return longest
}

// MessageDelay is the link's latency, and a random part of its jitter.
func (l *Links) MessageDelay(from, to *Side) Ticks {
	client, stream := to, "jitter to the client"
	if from.Role == Client {
		client, stream = from, "jitter to the server"
	}
	link := l.LinkOf(client)
	if link.Jitter == 0 {
		return link.Latency
	}
	return link.Latency + Ticks(client.Random(stream).Int64N(int64(link.Jitter)+1))
}

// MessageLost is true at random, as often as the link's loss says.
func (l *Links) MessageLost(from, to *Side) bool {
	client, stream := to, "loss to the client"
	if from.Role == Client {
		client, stream = from, "loss to the server"
	}
	loss := l.LinkOf(client).Loss
	return loss > 0 && client.Random(stream).Float64() < loss
}
