// Package wire implements the bridge's protocol: the messages (here), how they are written to a
// connection (conn.go), and the handshake in which both ends prove that they have the user's secret
// (handshake.go). docs/contributing/protocols.md describes it. The plugin's side is plugin/studio/Bridge.
package wire

import "encoding/json"

// The range of protocol versions that this build speaks.
const (
	Version       = 2
	OldestVersion = 2
)

const (
	// MaxPayload is the most JSON that one message may carry.
	MaxPayload = 256 << 20
	// MaxFrame is the most text in one WebSocket frame or HTTP body. Studio refuses to post over 1 MB.
	MaxFrame = 768 << 10
)

// Paths on the hub.
const (
	ProbePath  = "/rbxls"
	SocketPath = "/rbxls/socket"
	PollPath   = "/rbxls/poll"
)

// Kind says what a message is. A receiver ignores kinds that it does not know.
type Kind string

// The handshake, in order. Either end may send Refused instead.
const (
	KindHello     Kind = "hello"
	KindChallenge Kind = "challenge"
	KindProof     Kind = "proof"
	KindWelcome   Kind = "welcome"
	KindRefused   Kind = "refused"
)

// From the hub.
const (
	KindJoined  Kind = "joined"
	KindLeft    Kind = "left"
	KindProblem Kind = "problem"
)

// From one member to another.
const (
	KindCall   Kind = "call"
	KindReply  Kind = "reply"
	KindFail   Kind = "fail"
	KindCancel Kind = "cancel"
	KindNotify Kind = "notify"
)

// Address identifies one connection to one hub. A member that reconnects gets a new one,
// so old messages cannot reach it.
type Address int64

// Header is all that the hub reads of a message.
type Header struct {
	Kind   Kind    `json:"kind"`
	To     Address `json:"to,omitempty"`
	From   Address `json:"from,omitempty"` // set by the hub
	ID     int64   `json:"id,omitempty"`   // chosen by the caller
	Method string  `json:"method,omitempty"`
	Claim  string  `json:"claim,omitempty"` // the claimed name whose owner is being called
}

// Message is a header and its payload, which is JSON on one line.
type Message struct {
	Header
	Payload json.RawMessage
}

// Member is a plugin copy or an rbxls process that has joined a hub.
type Member struct {
	Address Address `json:"address,omitempty"`
	ID      string  `json:"id"` // chosen by the member, which keeps it when it reconnects
	// Studio holds a plugin copy's studio.Info. It is absent for a process.
	Studio json.RawMessage `json:"studio,omitempty"`
}

// IsStudio reports whether the member is a plugin copy.
func (m Member) IsStudio() bool { return len(m.Studio) > 0 }

// Left is the payload of KindLeft.
type Left struct {
	Member
	// Oversize is true if the hub dropped it for sending a message that is over a limit.
	Oversize bool `json:"oversize,omitempty"`
}

// Welcome ends a handshake.
type Welcome struct {
	Address Address  `json:"address"`
	Members []Member `json:"members"`
	Age     float64  `json:"age"` // of the hub, in seconds
}

// Control makes a message whose payload is one of this package's types.
func Control(kind Kind, payload any) Message {
	data, _ := json.Marshal(payload) // plain values cannot fail
	return Message{Header{Kind: kind}, data}
}
