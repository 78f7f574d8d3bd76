// Package service forwards to the packages that now hold its names, until its importers have moved.
package service

import (
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/characters"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/web"
)

type (
	Identity   = players.Identity
	StudioTest = players.StudioTest
	Closing    = core.Closing
	Cloud      = web.Cloud
	StoreKey   = web.StoreKey
	Receipt    = web.Receipt
	Item       = web.Item
	ItemKind   = web.ItemKind
	Listing    = web.Listing
)

const (
	FirstUserID = players.FirstUserID
	GamePass    = web.GamePass
	Product     = web.Product
	Asset       = web.Asset
	Bundle      = web.Bundle
)

var (
	NewCatalog      = catalog.New
	SetTag          = core.SetTag
	BeginClosing    = core.BeginClosing
	IsClientScript  = core.IsClientScript
	BeginStudioTest = players.BeginStudioTest
	Join            = players.Join
	Leave           = players.Leave
	FillPlayer      = players.FillPlayer
	RefillPlayer    = players.RefillPlayer
	StartSide       = players.StartSide
	CopyForClient   = players.CopyForClient
	Say             = web.Say
	CloudOf         = web.CloudOf
	NoteStreaming   = parts.NoteStreaming
	IsDefaultScript = characters.IsDefaultScript
	PlaceCharacter  = characters.PlaceCharacter
)
