package web

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineReceipts(c *engine.Catalog) {
	c.Define("MarketplaceService", engine.Model{Members: engine.Members{
		"ProcessReceipt": {Set: func(i *engine.Instance, v any) {
			if i.Side().Role == engine.Client {
				i.World().Fail("Can only register ProcessReceipt callback on server")
			}
			i.Store("ProcessReceipt", v)
		}},
		"BindReceiptHandler": member.Limited(member.Query(bindReceiptHandler), "only developer products have receipts"),
	}})
	c.Define("Player", engine.Model{Moved: func(player *engine.Instance) {
		a := accountOf(player)
		if player.Side().Role != engine.Server {
			return
		}
		a.prompt = nil
		if player.Parent() != nil && len(a.receipts) > 0 {
			player.World().After(0, func() { deliverReceipts(player) }, player.Value())
		}
	}})
}

// Receipt is one purchase of a developer product.
type Receipt struct {
	PurchaseID string
	ProductID  int64
	// Granted is set when it is resolved. Until then it comes again with each purchase and each join.
	Granted bool

	// handledBy is the server whose callback has it and has not returned, or nil.
	handledBy *engine.SideID
	price     int
	placeID   int64 // where it was bought
}

// Processing reports whether the callback of a running server has the receipt, and has not returned.
func (r *Receipt) Processing(w *engine.World) bool {
	return r.handledBy != nil && slices.ContainsFunc(w.Sides(), func(s *engine.Side) bool { return s.SideID == *r.handledBy && !s.Stopped() })
}

// ReceiptDelivered is the record of a call of the game's receipt callback.
type ReceiptDelivered struct {
	PurchaseID string
	ProductID  int64
	Player     *engine.Instance
}

// Purchase has the server's player buy a developer product, and starts the game's callback.
func (cloud *Cloud) Purchase(player *engine.Instance, productID int64) *Receipt {
	server := player.Side()
	random := server.Random("purchase")
	receipt := &Receipt{
		PurchaseID: fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64()),
		ProductID:  productID,
		placeID:    server.Place.ID,
		price:      cloud.listing(Item{Product, productID}).Price,
	}
	cloud.DeliverReceipt(player, receipt)
	return receipt
}

// DeliverReceipt hands a receipt to the game even if it was granted, as Roblox does when it failed to record that.
func (cloud *Cloud) DeliverReceipt(player *engine.Instance, receipt *Receipt) {
	if a := accountOf(player); !slices.Contains(a.receipts, receipt) {
		receipt.Granted = false
		a.receipts = append(a.receipts, receipt)
	}
	deliverReceipts(player)
}

func deliverReceipts(player *engine.Instance) {
	w, a := player.World(), accountOf(player)
	for _, receipt := range slices.Clone(a.receipts) {
		// Another server may still be busy with it. Roblox does not wait for that one.
		server := new(player.Side().SideID)
		if receipt.handledBy != nil && *receipt.handledBy == *server || receipt.Granted || !player.InGame() {
			continue
		}
		callback, granting := receiptCallback(player.Side().Service("MarketplaceService"), receipt.ProductID)
		settle := func(granted bool) {
			if receipt.handledBy == server {
				receipt.handledBy = nil
			}
			receipt.Granted = receipt.Granted || granted
			a.receipts = slices.DeleteFunc(a.receipts, func(r *Receipt) bool { return r.Granted })
		}
		if callback == nil {
			settle(true) // Roblox acknowledges what no callback is there for
			continue
		}
		receipt.handledBy = server
		info := member.Dictionary(w, "PurchaseId", receipt.PurchaseID, "PlayerId", a.id, "ProductId", receipt.ProductID,
			"PlaceIdWherePurchased", receipt.placeID, "CurrencySpent", receipt.price, "CurrencyType", member.EnumItem("CurrencyType", "Robux"),
			"ProductPurchaseChannel", member.EnumItem("ProductPurchaseChannel", "InExperience"), "ReceiptType", member.EnumItem("ReceiptType", "DeveloperProduct"))
		w.CausedBy(engine.Emit(player.Side(), ReceiptDelivered{receipt.PurchaseID, receipt.ProductID, player}), func() {
			callback.Start(func(returned []vm.Value) {
				settle(len(returned) > 0 && vm.RawEqual(returned[0], w.ToLuau(granting)))
			}, info)
		})
	}
}

// receiptHandlers is the state of a MarketplaceService.
type receiptHandlers []receiptHandler

type receiptHandler struct {
	callback *engine.Callback
	products []int64 // all of them, if empty
	// binding is never fired. Its one connection is what the script disconnects.
	binding *engine.Signal
}

func (handlers *receiptHandlers) Trace(m *vm.Marker) {
	for _, handler := range *handlers {
		handler.callback.Trace(m)
		m.Mark(handler.binding.Value())
	}
}

func bindReceiptHandler(c engine.Call) any {
	member.OnlyOnServer(c, "BindReceiptHandler can only be called on the server.")
	kind, handler := member.ItemArg(c, 1, "ReceiptType", ""), receiptHandler{callback: c.Callback(2), binding: c.Self.NewSignal("Receipt")}
	if !c.Arg(3).IsNil() {
		handler.products = member.IDsArg(c, 3)
	}
	if handlers := engine.StateOf[receiptHandlers](c.Self); kind == "DeveloperProduct" {
		*handlers = append(*handlers, handler)
	}
	return handler.binding.Connect(handler.callback)
}

// receiptCallback returns who decides on a product, and the answer with which they grant it.
func receiptCallback(service *engine.Instance, productID int64) (callback *engine.Callback, granting any) {
	for _, handler := range *engine.StateOf[receiptHandlers](service) {
		if handler.binding.HasListeners() && (slices.Contains(handler.products, productID) || callback == nil && len(handler.products) == 0) {
			callback = handler.callback
		}
	}
	if callback != nil {
		return callback, member.EnumItem("ReceiptDecision", "Processed")
	}
	return engine.Get[*engine.Callback](service, "ProcessReceipt"), member.EnumItem("ProductPurchaseDecision", "PurchaseGranted")
}
