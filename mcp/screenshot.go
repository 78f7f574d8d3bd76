package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// Models shrink a longer side anyway, and clients refuse a reply of much over a megabyte in base64.
	maxImageSide  = 1568
	maxImageBytes = 700 << 10
	maxLabelText  = 200
)

func init() { enum(target.Viewport, target.Map, target.Screen) }

func (s *server) addScreenshotTool() {
	add(s, tool{"screenshot", "Look at the game", reads, "In Studio, captures the viewport. The simulator draws a labelled schematic instead: " +
		"map (the default: from above, with each player's path) or screen (a player's GUI, with what looks wrong)."}, screenshot)
}

type screenshotArguments struct {
	where
	who
	onServer
	View       target.View `json:"view,omitempty"`
	ObjectName string      `json:"objectName,omitempty" jsonschema:"Centres the map."`
	Position   *point      `json:"position,omitempty" jsonschema:"Centres the map."`
	Radius     *float64    `json:"radius,omitempty" jsonschema:"Of the map, in studs."`
}

type screenshotReply struct {
	from
	View    target.View `json:"view"`
	Context event.Side  `json:"context"` // the DataModel that the picture is of
	Width   int         `json:"width"`
	Height  int         `json:"height"`
	File    string      `json:"file,omitempty"` // a copy of the picture, until the next of its view
	Labels  []label     `json:"labels"`         // what a schematic names, the most important first
	Omitted int         `json:"omitted,omitempty"`
	Route   string      `json:"route,omitempty"` // the service of Studio's that captured it
	Note    string      `json:"note,omitempty"`
}

type label struct {
	Name      string `json:"name"`
	ClassName string `json:"className"`
	Path      string `json:"path"`
	Position  *point `json:"position,omitempty"` // in the world, on a map
	Box       *box   `json:"box,omitempty"`      // in the viewport's pixels, on a screen
	Text      string `json:"text,omitempty"`
	Problem   string `json:"problem,omitempty"`
}

type box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func screenshot(ctx context.Context, c *call, in screenshotArguments) (screenshotReply, error) {
	look, err := in.look()
	if err != nil {
		return screenshotReply{}, err
	}
	picture, err := c.playtests.Picture(ctx, c.studio, target.Shot{View: in.View, Look: look})
	if err != nil {
		return screenshotReply{}, err
	}
	shown := shrunk(picture.Image)
	data, format := encodeImage(shown)
	reply := screenshotReply{
		from: fromSource(picture.Source), View: picture.View, Context: picture.Side, Route: picture.Route, Note: picture.Note,
		Width: shown.Rect.Dx(), Height: shown.Rect.Dy(), File: c.keepPicture(string(picture.View)+"."+format, data),
	}
	reply.OnServer = picture.OnServer
	var labels []label
	for _, each := range picture.Labels {
		labels = append(labels, labelOf(each))
	}
	reply.Labels = keep(labels, maxListBytes/2, &reply.Omitted)
	text, err := json.Marshal(reply)
	c.content = []sdk.Content{&sdk.ImageContent{Data: data, MIMEType: "image/" + format}, &sdk.TextContent{Text: string(text)}}
	return reply, err
}

func (in screenshotArguments) look() (look target.Look, err error) {
	look = target.Look{Player: in.Player, Server: in.Server, Around: in.ObjectName}
	if at := in.Position; at != nil {
		if in.ObjectName != "" {
			return look, mistake("Give one of them.", "a map cannot be centred on both objectName and position")
		} else if max(math.Abs(at.X), math.Abs(at.Y), math.Abs(at.Z)) > math.MaxFloat32 {
			return look, mistake("Give a position in the world.", "position is past what a Vector3 holds")
		}
		look.At = &value.Vector3{X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z)}
	}
	look.Radius, err = within("radius", in.Radius, 0, 1, schematic.MaxRadius)
	return look, err
}

func labelOf(l target.Label) label {
	described := label{Name: clip(l.Name, maxLabelText), ClassName: l.Class, Path: clip(l.Path, maxMessage), Text: clip(l.Text, maxLabelText), Problem: l.Problem}
	if at := l.Position; at != nil {
		hundredths := func(x float32) float64 { return math.Round(float64(x)*100)/100 + 0 }
		described.Position = &point{hundredths(at.X), hundredths(at.Y), hundredths(at.Z)}
	} else {
		described.Box = &box{l.Pixels.Min.X, l.Pixels.Min.Y, l.Pixels.Dx(), l.Pixels.Dy()}
	}
	return described
}

func shrunk(picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	longer := max(size.X, size.Y)
	if longer <= maxImageSide {
		return picture
	}
	size = size.Mul(maxImageSide).Div(longer)
	smaller := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.BiLinear.Scale(smaller, smaller.Rect, picture, picture.Rect, draw.Src, nil)
	return smaller
}

// encodeImage gives PNG, or JPEG for a rendered scene that would be too large so.
func encodeImage(picture image.Image) (data []byte, format string) {
	data, format = schematic.PNG(picture), "png"
	for quality := 85; len(data) > maxImageBytes && quality > 0; quality -= 20 {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}) // a buffer cannot fail
		data, format = file.Bytes(), "jpeg"
	}
	return data, format
}

// keepPicture is for clients that show a reply's JSON alone. It returns the file, or "" if that cannot be written.
func (c *call) keepPicture(name string, data []byte) string {
	own, err := state.Open(c.Abs("."))
	if err != nil {
		return ""
	}
	file := filepath.Join(own.Path("screenshots"), name)
	if os.MkdirAll(filepath.Dir(file), 0o777) != nil || atomicfile.Write(file, data, 0o644) != nil {
		return ""
	}
	return c.Rel(file)
}
