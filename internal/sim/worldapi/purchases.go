package worldapi

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// purchaseCalls control Roblox's shop. Those that start a receipt return its id, on which World.luau waits.
var purchaseCalls = map[string]func(call) vm.Result{
	"Purchase": func(c call) vm.Result {
		return c.issue(c.cloud().Purchase(c.who(c.Arg(1)).Player, c.whole(c.Arg(2), "the product's id")))
	},
	"ResendReceipt":        resendReceipt,
	"AnswerPurchasePrompt": answerPurchasePrompt,
	"PurchasePrompt":       purchasePrompt,
	"Grant":                do(func(c call) { c.cloud().Grant(c.userID(c.Arg(1)), c.item(c.Arg(2), c.Arg(3))) }),
	"SetListing":           do(setListing),
	"receipt": func(c call) vm.Result {
		receipt := c.receipts[c.CheckString(1)]
		return c.Return(vm.Bool(receipt.Processing(c.world)), vm.Bool(receipt.Granted))
	},
}

func (c call) issue(receipt *web.Receipt) vm.Result {
	if receipt == nil {
		return c.Return()
	}
	c.receipts[receipt.PurchaseID] = receipt
	return c.Return(vm.String(receipt.PurchaseID))
}

func (c call) item(kind, id vm.Value) web.Item {
	item := web.Item{Kind: web.ItemKind(c.text(kind, "the kind")), ID: c.whole(id, "the id")}
	known := slices.Contains([]web.ItemKind{web.GamePass, web.Product, web.Asset, web.Bundle}, item.Kind)
	c.need(known, "a kind among GamePass, Product, Asset, Bundle", kind)
	return item
}

func resendReceipt(c call) vm.Result {
	receipt := c.receipts[c.text(c.Arg(2), "a purchase's id")]
	c.need(receipt != nil, "the id that an earlier purchase returned", c.Arg(2))
	c.cloud().DeliverReceipt(c.who(c.Arg(1)).Player, receipt)
	return c.issue(receipt)
}

func answerPurchasePrompt(c call) vm.Result {
	c.need(c.Arg(2).Kind() == vm.KindBoolean, "true to buy or false to decline", c.Arg(2))
	receipt, err := c.cloud().AnswerPrompt(c.who(c.Arg(1)).Player, c.Arg(2).Truthy())
	c.check(err)
	return c.issue(receipt)
}

func purchasePrompt(c call) vm.Result {
	item, open := c.cloud().OpenPrompt(c.userID(c.Arg(1)))
	if !open {
		return c.Return(vm.Nil)
	}
	return c.Return(member.Dictionary(c.world, "Kind", string(item.Kind), "Id", item.ID))
}

func setListing(c call) {
	fields := c.options(c.Arg(3), "Name", "Price")
	listing := web.Listing{Name: c.text(fields["Name"], "the Name"), Price: int(c.whole(fields["Price"], "the Price"))}
	c.cloud().SetListing(c.item(c.Arg(1), c.Arg(2)), listing)
}
