package api

import (
	_ "embed"
)

//go:embed saved.txt
var savedTable string

var savedClasses = cache[ClassInfo]{}

// SavedClass returns a class as files know it, or nil. Beyond what Class gives, it has the
// properties and classes that no script reaches, and a default for all that Studio saves.
func SavedClass(name string) *ClassInfo {
	return savedClasses.get(name, func(name string) *ClassInfo {
		return parseClassFrom(name, SavedClass, classTable, supplementTable, savedTable)
	})
}

// SavedEnum returns an enum with the items that only files know, or nil.
func SavedEnum(name string) *EnumInfo {
	return savedEnums.get(name, func(name string) *EnumInfo {
		enum := parseEnum(name)
		if _, lines, found := table(savedTable).section("Enum." + name); found && enum != nil {
			enum.addItems(lines)
		}
		return enum
	})
}

var savedEnums = cache[EnumInfo]{}
