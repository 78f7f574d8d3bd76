package timeline

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/schematic"
)

const (
	// Past either of these, every other picture is dropped, and later ones are taken half as often.
	maxPictures  = 240
	maxAlbumSize = 150_000 // parts and GUI objects
	// firstGap is the seconds between two pictures at first. What only moves waits for movingGaps of them.
	firstGap   = 0.03
	movingGaps = 8
	// maxViews is how many servers get pictures at one time, and how many clients.
	maxViews = 6
	// maxErrorPictures is how many errors get pictures of their own, which are never dropped.
	maxErrorPictures = 3
)

// album keeps sketches, which are drawn only if a page is made.
type album struct {
	shots []shot
	size  int
	// thinned counts how often it has dropped every other shot.
	thinned int
}

type shot struct {
	lane    int
	time    float64
	sketch  schematic.Sketch
	isFixed bool
}

// view is the state of a side: what has happened since its last picture.
type view struct {
	hasPicture bool
	time       float64
	// hasChanged is set when something came, went or changed its look, and hasMoved when it only moved.
	hasChanged, hasMoved bool
}

// urgency says which sides get a picture now.
type urgency int

const (
	whenDue     urgency = iota // those that have changed, or have moved for a while
	whenChanged                // those that have changed or moved
	always                     // the same, however recent their last picture is
)

func changed(change engine.Change) {
	i := change.Instance
	side := i.Side()
	v := engine.SideState[view](side)
	if !v.hasPicture || v.hasChanged || change.Kind == engine.AttributeChange {
		return
	}
	switch moves := change.Name == "CFrame" || change.Name == "Position"; {
	case moves && v.hasMoved:
	case side.Role == engine.Client && !i.IsA("GuiBase2d") && !i.IsA("UIBase"):
	case side.Role != engine.Client && !i.IsA("PVInstance") && !i.IsA("ProximityPrompt") && change.Name != "Health":
	case moves:
		v.hasMoved = true
	default:
		v.hasChanged = true
	}
}

func (l *listener) takePicturesAtError() {
	l.errors++
	if l.errors <= maxErrorPictures {
		l.takePictures(always)
	}
}

func (l *listener) takePictures(when urgency) {
	now := l.now()
	var servers, clients int
	for _, side := range l.world.Sides() {
		count := &servers
		if side.Role == engine.Client {
			count = &clients
		}
		if !side.CanCapture() || side.Stopped() || *count == maxViews {
			continue
		}
		*count++
		if v := engine.SideState[view](side); v.isDue(when, (now-v.time)/l.album.gap()) {
			*v = view{hasPicture: true, time: now}
			l.album.add(shot{l.sideLane(side), now, sketchOf(side), when == always})
		}
	}
}

// isDue takes how many gaps have passed since the last picture.
func (v *view) isDue(when urgency, gaps float64) bool {
	switch {
	case !v.hasPicture:
		return true
	case !v.hasChanged && !v.hasMoved:
		return false
	case when == always:
		return true
	case when == whenDue && !v.hasChanged:
		return gaps >= movingGaps
	}
	return gaps >= 1
}

func sketchOf(side *engine.Side) schematic.Sketch {
	if side.Role == engine.Client {
		return schematic.Screen(side)
	}
	return schematic.Map(side, schematic.MapOptions{})
}

func (a *album) gap() float64 { return firstGap * float64(int64(1)<<min(a.thinned, 40)) }

func (a *album) add(s shot) {
	a.shots = append(a.shots, s)
	a.size += s.sketch.Size()
	if len(a.shots) > maxPictures || a.size > maxAlbumSize {
		a.thin()
	}
}

// thin keeps the newest shot of each lane, and every other one before it. Of too many lanes it keeps the newest.
func (a *album) thin() {
	a.thinned++
	a.size = 0
	seen := map[int]int{}
	var kept []shot
	for _, s := range slices.Backward(a.shots) {
		hasRoom := len(kept) < maxPictures*3/4 && a.size < maxAlbumSize
		if s.isFixed || seen[s.lane]%2 == 0 && hasRoom {
			kept = append(kept, s)
			a.size += s.sketch.Size()
		}
		seen[s.lane]++
	}
	slices.Reverse(kept)
	a.shots = kept
}

// draw gives a timeline its pictures. They share the shapes that they have in common.
func (t *Timeline) draw(shots []shot) {
	indexOf := map[string]int{}
	latest := map[int]Picture{}
	for _, s := range shots {
		picture := Picture{Lane: s.lane, Time: s.time}
		var shapes []string
		if len(s.sketch.Labels()) > 0 || s.sketch.Size() > 0 {
			shapes = s.sketch.SVG()
		}
		for _, shape := range shapes {
			at, isKnown := indexOf[shape]
			if !isKnown {
				at = len(t.Shapes)
				indexOf[shape] = at
				t.Shapes = append(t.Shapes, shape)
			}
			if last := len(picture.Runs) - 1; last > 0 && picture.Runs[last-1]+picture.Runs[last] == at {
				picture.Runs[last]++
			} else {
				picture.Runs = append(picture.Runs, at, 1)
			}
		}
		if before, has := latest[s.lane]; !has || !slices.Equal(before.Runs, picture.Runs) {
			latest[s.lane] = picture
			t.Pictures = append(t.Pictures, picture)
		}
	}
}
