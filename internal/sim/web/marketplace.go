package web

import (
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineMarketplace(c *engine.Catalog) {
	prompt := func(kind ItemKind) engine.Behaviour {
		return member.Limited(member.Action(func(c engine.Call) { promptPurchase(c, kind) }), "open until a scenario answers")
	}
	playerOwns := func(kind ItemKind) engine.Behaviour {
		return member.AsyncQuery(func(c engine.Call) any {
			return accountOf(member.ClassArg(c, 1, "Player")).owned[Item{kind, member.IDArg(c, 2)}]
		})
	}
	c.Define("MarketplaceService", engine.Model{Members: engine.Members{
		"PromptProductPurchase":     prompt(Product),
		"PromptGamePassPurchase":    prompt(GamePass),
		"PromptPurchase":            prompt(Asset),
		"PromptBundlePurchase":      prompt(Bundle),
		"UserOwnsGamePassAsync":     member.AsyncQuery(func(c engine.Call) any { return AccountArg(c, 1).owned[Item{GamePass, member.IDArg(c, 2)}] }),
		"GetDeveloperProductsAsync": member.Limited(member.AsyncQuery(developerProducts), "those that a scenario has listed"),
		"GetUserSubscriptionStatusAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any {
			return member.Dictionary(c.World, "IsSubscribed", false, "IsRenewing", false)
		}), "nobody subscribes"),
		"GetRobloxSubscriptionDetailsAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any {
			return member.Dictionary(c.World, "IsSubscribed", false, "IsOriginExperience", false)
		}), "nobody subscribes"),
	}.With(member.Limited(member.AsyncQuery(productInfo), madeUp), "GetProductInfo", "GetProductInfoAsync").
		With(playerOwns(Asset), "PlayerOwnsAsset", "PlayerOwnsAssetAsync").
		With(playerOwns(Bundle), "PlayerOwnsBundle", "PlayerOwnsBundleAsync").
		With(member.Modelled, "PromptProductPurchaseFinished", "PromptGamePassPurchaseFinished", "PromptPurchaseFinished", "PromptBundlePurchaseFinished").
		With(member.Inert, "OpenShop", "PromptPremiumPurchase", "PromptPremiumPurchaseFinished", "PromptBulkPurchase", "PromptBulkPurchaseFinished",
			"PromptSubscriptionPurchase", "PromptSubscriptionPurchaseFinished", "PromptCancelSubscription",
			"PromptRobloxSubscriptionPurchase", "PromptRobloxSubscriptionPurchaseFinished")})
}

// ItemKind is the name of an item of Enum.InfoType.
type ItemKind string

// The kinds of thing that a player can buy.
const (
	Asset    ItemKind = "Asset"
	Bundle   ItemKind = "Bundle"
	GamePass ItemKind = "GamePass"
	Product  ItemKind = "Product"
)

// Item is something for sale.
type Item struct {
	Kind ItemKind
	ID   int64
}

// Listing is what the shop says of an item.
type Listing struct {
	Name  string
	Price int // in Robux
}

const madeUpPrice = 100

// SetListing replaces an item's made-up name and price.
func (cloud *Cloud) SetListing(item Item, listing Listing) {
	*member.EntryOf(&cloud.listings, item) = listing
}

func (cloud *Cloud) listing(item Item) Listing {
	if listed := cloud.listings[item]; listed != nil {
		return *listed
	}
	return Listing{fmt.Sprint(item.Kind, " ", item.ID), madeUpPrice}
}

// Grant makes a user the owner of a pass, an asset or a bundle, with no event.
func (cloud *Cloud) Grant(userID int64, item Item) { cloud.account(userID).owned[item] = true }

func productInfo(c engine.Call) any {
	w, item := c.World, Item{ItemKind(member.ItemArg(c, 2, "InfoType", "Asset")), member.IDArg(c, 1)}
	if item.ID <= 0 {
		w.Fail("MarketplaceService:GetProductInfo() failed: there is no %s with the id %d", item.Kind, item.ID)
	}
	listing, date := CloudOf(w).listing(item), w.Date().Truncate(24*time.Hour).Format(time.RFC3339)
	var assetID, productID int64
	productType := "User Product"
	switch item.Kind {
	case Product:
		productID = item.ID
		productType = "Developer Product"
	case GamePass:
		productType = "Game Pass"
	default:
		assetID = item.ID
	}
	creator := member.Dictionary(w, "CreatorType", "User", "CreatorTargetId", 0, "HasVerifiedBadge", false, "Name", "", "Id", 0)
	return member.Dictionary(w, "Name", listing.Name, "Description", "", "PriceInRobux", listing.Price, "UserBasePriceInRobux", listing.Price,
		"PriceDiscountDetails", member.Dictionary(w), "TargetId", item.ID, "AssetId", assetID, "ProductId", productID, "ProductType", productType,
		"AssetTypeId", 0, "IconImageAssetId", 0, "Creator", creator, "Created", date, "Updated", date, "IsForSale", true,
		"IsPublicDomain", false, "IsLimited", false, "IsLimitedUnique", false, "IsNew", false, "Sales", 0,
		"ContentRatingTypeId", 0, "MinimumMembershipLevel", 0)
}

func developerProducts(c engine.Call) any {
	const perPage = 50
	cloud := CloudOf(c.World)
	var ids []int64
	for item := range cloud.listings {
		if item.Kind == Product {
			ids = append(ids, item.ID)
		}
	}
	slices.Sort(ids)
	pages, _ := newPages(c.Self.Side(), "StandardPages", ids, perPage, func(id int64) any {
		listing := cloud.listing(Item{Product, id})
		return member.Dictionary(c.World, "ProductId", id, "DeveloperProductId", id, "Name", listing.Name, "Description", "",
			"PriceInRobux", listing.Price, "IconImageAssetId", 0)
	})
	return pages
}

func promptPurchase(c engine.Call, kind ItemKind) {
	player, item := member.ClassArg(c, 1, "Player"), Item{kind, member.IDArg(c, 2)}
	if side := c.Self.Side(); side.Role == engine.Client && player != players.LocalPlayer(side) {
		c.World.Fail("A client can only prompt its own player to purchase.")
	}
	accountOf(player).prompt = &item
}

// OpenPrompt returns what a user was last prompted to buy, unless they have answered.
func (cloud *Cloud) OpenPrompt(userID int64) (item Item, open bool) {
	if prompt := cloud.account(userID).prompt; prompt != nil {
		return *prompt, true
	}
	return item, false
}

// AnswerPrompt buys or declines what the server's player was prompted for. Buying a product gives a receipt.
func (cloud *Cloud) AnswerPrompt(player *engine.Instance, buy bool) (receipt *Receipt, err error) {
	a := accountOf(player)
	if a.prompt == nil {
		return nil, fmt.Errorf("%s has no purchase prompt open", player.Name())
	}
	item := *a.prompt
	a.prompt = nil
	buy = buy && !a.owned[item]
	if buy && item.Kind == Product {
		receipt = cloud.Purchase(player, item.ID)
	} else if buy {
		a.owned[item] = true
	}
	announce := func(player *engine.Instance) {
		var buyer any = player
		if item.Kind == Product {
			buyer = a.id
		}
		member.Emit(player.Side().Service("MarketplaceService"), promptEvents[item.Kind], buyer, item.ID, buy)
	}
	announce(player)
	network.ToClient(player, func(client *engine.Side) { announce(players.LocalPlayer(client)) })
	return receipt, nil
}

var promptEvents = map[ItemKind]string{
	Asset: "PromptPurchaseFinished", Bundle: "PromptBundlePurchaseFinished",
	GamePass: "PromptGamePassPurchaseFinished", Product: "PromptProductPurchaseFinished",
}
