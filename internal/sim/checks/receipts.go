package checks

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
)

type receiptState struct {
	// payments has what each purchase has paid so far.
	payments map[paymentKey]payment
}

// delivery is one call of the game's receipt callback.
type delivery struct {
	purchaseID string
	visit      visitID
	reported   bool
}

type paymentKey struct{ purchaseID, what string }

// payment is a number that went up because of a receipt.
type payment struct {
	by            *delivery
	before, after float64
}

func (c *Checker) delivered(event web.ReceiptDelivered) *delivery {
	d := &delivery{purchaseID: event.PurchaseID}
	if v := stateOf(event.Player.Side()).byName[event.Player.Name()]; v != nil {
		d.visit = v.id
	}
	return d
}

// notePayment looks at the number values and attributes that a receipt changes.
func (c *Checker) notePayment(change engine.Change) {
	by, i := c.runningOrigin().delivery, change.Instance
	if by == nil {
		return
	}
	before, wasNumber := asNumber(change.Old)
	after, isNumber := asNumber(change.New)
	switch {
	case !isNumber || !wasNumber && change.Old != nil:
	case change.Kind == engine.AttributeChange:
		c.paid(i.Side(), c.runningStack(), "the attribute "+change.Name+" of "+i.FullName(), payment{by, before, after})
	case change.Name == "Value":
		c.paid(i.Side(), c.runningStack(), i.FullName(), payment{by, before, after})
	}
}

// noteSavedPayments looks at the numbers that a receipt changes in a data store.
func (c *Checker) noteSavedPayments(server *engine.Side, w *write, before, after vm.Value) {
	for l := range leaves(after, before) {
		now, isNumber := l.value.AsNumber()
		was, wasNumber := l.other.AsNumber()
		if !wasNumber {
			was = 0
		}
		if isNumber && now > was {
			c.paid(server, w.stack, l.path()+" in "+w.key.String(), payment{w.delivery, was, now})
		}
	}
}

// paid warns when a receipt raises a number by the same amount for a second time, on top of the first.
// If the first was lost, as in a crash, paying again is right.
func (c *Checker) paid(server *engine.Side, stack []vm.Frame, what string, now payment) {
	if now.after <= now.before {
		return
	}
	key := paymentKey{now.by.purchaseID, what}
	first, found := c.payments[key]
	engine.Put(&c.payments, key, now)
	amount := now.after - now.before
	if found && first.by != now.by && first.after-first.before == amount && (first.by.visit == now.by.visit || now.before >= first.after) && !now.by.reported {
		now.by.reported = true
		c.addAt(DoubleReceipt, Warning, server, stack,
			"One purchase seems to pay twice: each time its receipt was delivered, %s went up by %v. "+
				"Roblox can deliver a receipt again. Save each PurchaseId with the player's data, and grant it only once.", what, amount)
	}
}
