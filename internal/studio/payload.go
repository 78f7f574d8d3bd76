package studio

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// Request is a call or notification that has arrived.
type Request struct{ params json.RawMessage }

// Decode reads the parameters as encoding/json does, but accepts [] for an empty object.
func (r *Request) Decode(into any) error { return decode(r.params, into) }

func encode(payload any) ([]byte, error) {
	data, err := json.Marshal(payload)
	if len(data) > wire.MaxPayload {
		return nil, fmt.Errorf("a message of %d MB is over the bridge's limit of %d MB", len(data)>>20, wire.MaxPayload>>20)
	}
	return data, err
}

// decode is json.Unmarshal for Luau, which encodes every empty table as [], even one that is meant as an object.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); !mismatch {
		return err
	}
	if err := json.Unmarshal(emptyArraysAsNull(data), into); err != nil {
		return err
	}
	_ = json.Unmarshal(data, into) // restores the [] that really were arrays; it repeats the first error, which is harmless
	return nil
}

func emptyArraysAsNull(data []byte) []byte {
	out := make([]byte, 0, len(data))
	inString := false
	for i := 0; i < len(data); i++ { // data is valid JSON, so data[i+1] is there
		switch c := data[i]; {
		case inString && c == '\\':
			out = append(out, c, data[i+1])
			i++
		case !inString && c == '[' && data[i+1] == ']':
			out = append(out, "null"...)
			i++
		default:
			inString = inString != (c == '"')
			out = append(out, c)
		}
	}
	return out
}

// decodeReply reads the answer to a call.
func decodeReply(answer wire.Message, result any) error {
	if answer.Kind == wire.KindFail {
		var f failure
		if err := decode(answer.Payload, &f); err != nil {
			return err
		}
		return f.asError()
	}
	if result == nil {
		return nil
	}
	return decode(answer.Payload, result)
}
