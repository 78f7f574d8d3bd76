package mcp

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// effect is what a tool may do, for the hints by which a client decides whether to ask the user.
type effect uint8

const (
	reads effect = iota
	adds         // a new file, and changes nothing that exists
	mayDestroy
	// runsGame also may destroy: in Studio, code and a player's actions reach real data stores and the web.
	runsGame
)

type tool struct {
	name, title string
	effect      effect
	description string
}

// where is in every tool's arguments, so the server's instructions describe it once.
type where struct {
	StudioID string `json:"studioId,omitempty"`
}

func (w where) studio() string { return w.StudioID }

type arguments interface{ studio() string }

// from is in every reply.
type from struct {
	Target    string `json:"target"` // sim or studio
	WindowID  string `json:"windowId,omitempty"`
	PlaceName string `json:"placeName,omitempty"`
	PlaceID   int64  `json:"placeId,omitempty"`
	event.OnServer
}

func fromSource(source target.Source) from {
	if !source.Capabilities.OwnPlace {
		return from{Target: source.Target}
	}
	return from{Target: source.Target, WindowID: source.ID, PlaceName: source.PlaceName, PlaceID: source.PlaceID}
}

func fromResult(result playtest.Result) from {
	origin := fromSource(result.Source)
	origin.OnServer = result.OnServer
	return origin
}

// call is one use of a tool.
type call struct {
	*project
	*progress
	studio string
	// content, if set, is shown instead of the reply's JSON.
	content []sdk.Content
}

// inputSchemas has the enums of arguments. It also keeps the schema of `any` from being `true`,
// for which clients on version 1 of the TypeScript SDK reject every tool.
var inputSchemas = map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[any](): {Description: "Any JSON."}}

// anyObject is every reply's schema. The list of tools is in an agent's context all the time, and a reply explains itself.
var anyObject = &jsonschema.Schema{Type: "object"}

// enum lists the words of a string type that has only a few.
func enum[T ~string](words ...T) {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, string(word))
	}
	inputSchemas[reflect.TypeFor[T]()] = schema
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: inputSchemas})
	if err != nil {
		panic(err)
	}
	return schema
}

func add[In arguments, Out any](s *server, t tool, handle func(context.Context, *call, In) (Out, error)) {
	described := &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description,
		InputSchema: schemaOf[In](), OutputSchema: anyObject,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    t.effect == reads,
			DestructiveHint: new(t.effect == mayDestroy || t.effect == runsGame),
			OpenWorldHint:   new(t.effect == runsGame),
		},
	}
	sdk.AddTool(s.sdk, described, func(ctx context.Context, request *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		c := &call{studio: in.studio(), progress: startProgress(ctx, request)}
		defer c.progress.stop()
		err = contain.Panic(func() (err error) {
			c.project, err = s.project()
			if err != nil {
				return err
			}
			if on := s.Settings.On; c.studio == "" && on != "" && !c.Capabilities(on).OwnPlace {
				c.studio = playtest.SimID
			}
			out, err = handle(ctx, c, in)
			return err
		})
		return &sdk.CallToolResult{Content: c.content}, out, err
	})
}

func mistake(fix, format string, args ...any) error {
	return &diag.Diagnostic{Message: fmt.Sprintf(format, args...), Fix: fix}
}

// within returns an optional number, or its default, unless it is out of bounds.
func within[T int | float64](name string, given *T, usual, least, most T) (T, error) {
	if given == nil {
		return usual, nil
	} else if *given < least || *given > most {
		return 0, mistake(fmt.Sprintf("Give a number from %v to %v.", least, most), "%s cannot be %v", name, *given)
	}
	return *given, nil
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// listed makes a list that is empty, and not null, in JSON.
func listed[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
