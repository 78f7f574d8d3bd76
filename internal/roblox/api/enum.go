package api

import (
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
)

// EnumInfo is one of Roblox's enums.
type EnumInfo struct {
	Name  string
	Items []EnumItem // in the order of GetEnumItems

	oldNames map[string]string
}

// EnumItem is one item of an enum.
type EnumItem struct {
	Name  string
	Value int
}

var enums = cache[EnumInfo]{}

// Enum returns the enum with this name, or nil.
func Enum(name string) *EnumInfo { return enums.get(name, parseEnum) }

// Enums returns the name of every enum, sorted.
func Enums() []string { return table(enumTable).names() }

// Item returns the item with this name, or the one that used to have it.
func (e *EnumInfo) Item(name string) (EnumItem, bool) {
	if current, renamed := e.oldNames[name]; renamed {
		name = current
	}
	for _, item := range e.Items {
		if item.Name == name {
			return item, true
		}
	}
	return EnumItem{}, false
}

// ItemByValue returns the first item with this value.
func (e *EnumInfo) ItemByValue(value int) (EnumItem, bool) {
	for _, item := range e.Items {
		if item.Value == value {
			return item, true
		}
	}
	return EnumItem{}, false
}

func parseEnum(name string) *EnumInfo {
	_, lines, found := table(enumTable).section(name)
	if !found {
		return nil
	}
	enum := &EnumInfo{Name: name, Items: make([]EnumItem, 0, len(lines))}
	enum.addItems(lines)
	return enum
}

func (e *EnumInfo) addItems(lines []string) {
	for _, line := range lines {
		item, meaning, _ := strings.Cut(line, " ")
		if value, err := strconv.Atoi(meaning); err == nil {
			e.Items = append(e.Items, EnumItem{item, value})
		} else {
			lazymap.Set(&e.oldNames, item, meaning)
		}
	}
}
