package studio

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/wire"
	"github.com/rbxls/rbxls/internal/testenv"
)

var payloads = []string{
	`{"text":"[] \"[]\\","object":[],"list":[[],{"a":[]}],"message":"m","code":"diagnostic","line":3}`,
	`{"object":{"a":1},"list":[],"text":"\\"}`, `[]`, `null`,
}

func checkPayload(t *testing.T, data []byte) {
	var got, plain struct {
		Text   string
		Object map[string]int
		List   []map[string][]int
	}
	err, plainErr := decode(data, &got), json.Unmarshal(data, &plain)
	if plainErr == nil && (err != nil || !reflect.DeepEqual(got, plain)) || got.Text != plain.Text {
		t.Fatalf("%q reads as %+v, %v, and in plain JSON as %+v", data, got, err, plain)
	}
	if err := decodeReply(wire.Message{Header: wire.Header{Kind: wire.KindFail}, Payload: data}, nil); err == nil || err.Error() == "" {
		t.Fatalf("the failure %q has no words", data)
	}
}

func FuzzPayload(f *testing.F) {
	for _, text := range payloads {
		f.Add([]byte(text))
	}
	f.Fuzz(checkPayload)
}

func TestDamagedPayloads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		for _, text := range payloads {
			checkPayload(t, testenv.Damage(random, []byte(text)))
		}
	}
}
