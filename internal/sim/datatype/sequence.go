package datatype

import (
	"math"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

func defineNumberRange(cat *catalog) {
	type T = value.NumberRange
	d := define[T](cat, "NumberRange", quotedName)
	d.function("new", func(c call) any {
		r := T{Min: c.float(1), Max: float32(c.OptNumber(2, c.CheckNumber(1)))}
		if r.Min > r.Max {
			c.fail("NumberRange: invalid range")
		}
		return r
	})
	d.tostring(func(r T) string { return spaced(r.Min, r.Max) })
	d.number("Min", func(r T) float32 { return r.Min })
	d.number("Max", func(r T) float32 { return r.Max })
}

func defineSequences(cat *catalog) {
	defineNumberSequence(cat)
	defineColorSequence(cat)
}

func defineNumberSequence(cat *catalog) {
	type K = value.NumberSequenceKeypoint
	text := func(k K) string { return spaced(k.Time, k.Value, k.Envelope) }
	keypoint := define[K](cat, "NumberSequenceKeypoint", quotedName)
	keypoint.function("new", func(c call) any {
		k := K{Time: c.float(1), Value: c.float(2), Envelope: float32(c.OptNumber(3, 0))}
		if k.Envelope < 0 {
			c.fail("NumberSequenceKeypoint: envelope must be non-negative")
		}
		return k
	})
	keypoint.tostring(text)
	keypoint.number("Time", func(k K) float32 { return k.Time })
	keypoint.number("Value", func(k K) float32 { return k.Value })
	keypoint.number("Envelope", func(k K) float32 { return k.Envelope })

	type T = value.NumberSequence
	d := defineSequence(cat, "NumberSequence", func(s T) []K { return s.Keypoints }, text)
	d.function("new", func(c call) any {
		if start, ok := c.Arg(1).ToNumber(); ok {
			return T{Keypoints: []K{{Value: float32(start)}, {Time: 1, Value: float32(c.OptNumber(2, start))}}}
		}
		return T{Keypoints: readKeypoints(c, d.name, func(k *K) *float32 { return &k.Time })}
	})
}

func defineColorSequence(cat *catalog) {
	type K = value.ColorSequenceKeypoint
	// The last number is an envelope, which Roblox prints but does not offer.
	text := func(k K) string { return spaced(k.Time, k.Value.R, k.Value.G, k.Value.B, 0) }
	keypoint := define[K](cat, "ColorSequenceKeypoint", quotedName)
	keypoint.function("new", func(c call) any { return K{Time: c.float(1), Value: arg[value.Color3](c, 2)} })
	keypoint.tostring(text)
	keypoint.number("Time", func(k K) float32 { return k.Time })
	keypoint.property("Value", func(k K) any { return k.Value })

	type T = value.ColorSequence
	d := defineSequence(cat, "ColorSequence", func(s T) []K { return s.Keypoints }, text)
	d.function("new", func(c call) any {
		if start, ok := as[value.Color3](c.Arg(1)); ok {
			return T{Keypoints: []K{{Value: start}, {Time: 1, Value: optArg(c, 2, start)}}}
		}
		return T{Keypoints: readKeypoints(c, d.name, func(k *K) *float32 { return &k.Time })}
	})
}

func defineSequence[T, K any](cat *catalog, name string, keypoints func(T) []K, text func(K) string) definition[T] {
	d := define[T](cat, name, quotedName)
	d.computed("Keypoints", func(c call, s T) any { return newList(c.types, keypoints(s)).Value() })
	d.tostring(func(s T) string {
		var all strings.Builder
		for _, keypoint := range keypoints(s) {
			all.WriteString(text(keypoint))
		}
		return all.String()
	})
	return d
}

const (
	maxKeypoints = 20
	// endTolerance is how far from 0 and 1 the ends may lie. They are then moved there.
	endTolerance = 1e-4
)

func readKeypoints[K any](c call, sequence string, timeOf func(*K) *float32) []K {
	const notKeypoints = "%[1]s.new(): table of %[1]sKeypoints expected."
	list := c.Arg(1).AsTable()
	switch {
	case list == nil:
		c.fail(notKeypoints, sequence)
	case list.Len() > maxKeypoints:
		c.fail("%s.new(): table is too long.", sequence)
	}
	keypoints := make([]K, list.Len())
	for i := range keypoints {
		var ok bool
		keypoints[i], ok = as[K](list.GetInt(i + 1))
		if !ok {
			c.fail(notKeypoints, sequence)
		}
		if i > 0 && *timeOf(&keypoints[i]) < *timeOf(&keypoints[i-1]) {
			c.fail("%s: all keypoints must be ordered by time", sequence)
		}
	}
	if len(keypoints) < 2 {
		c.fail("%s: requires at least 2 keypoints", sequence)
	}
	first, last := timeOf(&keypoints[0]), timeOf(&keypoints[len(keypoints)-1])
	switch {
	case math.Abs(float64(*first)) > endTolerance:
		c.fail("%s must start at time=0.0", sequence)
	case math.Abs(float64(*last-1)) > endTolerance:
		c.fail("%s must end at time=1.0", sequence)
	}
	*first, *last = 0, 1
	return keypoints
}
