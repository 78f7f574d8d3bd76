local TAX = 2
local prices = { Sword = 30, Potion = 5 }
local unrelated = {}
table.insert(unrelated, 1)

return function(item)
	local price = prices[item]
	return price + TAX
end
