package control

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxCaptureSide is larger than any screen, in pixels.
const maxCaptureSide = 8192

// Capture is a picture of a window's viewport.
type Capture struct {
	*image.RGBA
	// Side is the DataModel that the viewport showed, and Route the service that captured it.
	Side  event.Side
	Route string
}

// tile is one part of a picture, as plugin/studio/Capture.luau sends it.
type tile struct {
	X, Y, Width, Height int
	PNG                 bool
	Pixels              []byte
}

// Capture tries each of Studio's two capture services, with a timeout for each. An empty player means the first.
func (w Window) Capture(ctx context.Context, player string, timeout time.Duration) (Capture, error) {
	state, err := w.State(ctx)
	if err != nil {
		return Capture{}, err
	}
	side := event.Client
	switch {
	case player != "":
	case state.Mode == target.ModeEdit:
		side = event.Edit
	case state.Mode == target.ModeRun:
		side = event.Server
	}
	call, err := w.Side(ctx, side, player)
	if err == nil && side == event.Client { // check first, so that a missing player does not look like a failed capture
		err = call(ctx, "stats.read", nil, nil)
	}
	if err != nil {
		return Capture{}, err
	}

	params := map[string]any{"seconds": timeout.Seconds()}
	reasons := ""
	for _, route := range []struct {
		name string
		take func(tiles *[]tile) error
	}{
		{"StudioCaptureService", func(tiles *[]tile) error { return call(ctx, "capture.take", params, tiles) }},
		{"CaptureService", func(tiles *[]tile) error {
			var content string
			if err := call(ctx, "capture.request", params, &content); err != nil {
				return err
			}
			return w.Edit.Call(ctx, "capture.read", map[string]any{"content": content}, tiles)
		}},
	} {
		var tiles []tile
		capture := Capture{Side: side, Route: route.name}
		err = route.take(&tiles)
		if err == nil {
			capture.RGBA, err = assemble(tiles)
		}
		if err == nil || ctx.Err() != nil || isCode(err, "denied") || isCode(err, studio.CodeUnknownMethod) || errors.Is(err, studio.ErrGone) {
			return capture, err
		}
		reasons += fmt.Sprintf("\n  %s: %v", route.name, err)
	}
	return Capture{}, &studio.Error{
		Message: "Studio could not capture its viewport:" + reasons,
		Fix: "Check that Studio is not minimised and that no script's tab hides the viewport. " +
			"CaptureService may also need Allow Mesh / Image APIs in the game's settings, and may fail in a multiplayer test.",
	}
}

func assemble(tiles []tile) (*image.RGBA, error) {
	var whole image.Rectangle
	parts := make([]image.Image, len(tiles))
	for n, t := range tiles {
		var err error
		parts[n], err = t.decode()
		if err != nil {
			return nil, fmt.Errorf("the picture cannot be read: %w", err)
		}
		whole = whole.Union(parts[n].Bounds().Add(image.Pt(t.X, t.Y)))
	}
	if whole.Empty() {
		return nil, errors.New("the picture is empty")
	}
	picture := image.NewRGBA(whole)
	for n, t := range tiles {
		draw.Draw(picture, parts[n].Bounds().Add(image.Pt(t.X, t.Y)), parts[n], image.Point{}, draw.Src)
	}
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		picture.Pix[alpha] = 255 // a screen is opaque, whatever its buffer says
	}
	if bytes.Equal(picture.Pix[4:], picture.Pix[:len(picture.Pix)-4]) {
		return nil, errors.New("the picture is all one colour, as it is when Studio is not drawing")
	}
	return picture, nil
}

func (t tile) decode() (image.Image, error) {
	switch area := image.Rect(t.X, t.Y, t.X+t.Width, t.Y+t.Height); {
	case t.Width < 0 || t.Height < 0 || !area.In(image.Rect(0, 0, maxCaptureSide, maxCaptureSide)):
		return nil, fmt.Errorf("it is larger than %d pixels", maxCaptureSide)
	case t.PNG:
		return png.Decode(bytes.NewReader(t.Pixels))
	case len(t.Pixels) != 4*t.Width*t.Height:
		return nil, fmt.Errorf("%d bytes are not %d by %d pixels", len(t.Pixels), t.Width, t.Height)
	}
	return &image.RGBA{Pix: t.Pixels, Stride: 4 * t.Width, Rect: image.Rect(0, 0, t.Width, t.Height)}, nil
}
