interface Item {
	price: number;
}

export class Cart {
	private items: Item[] = [];

	add(price: number) {
		if (price < 0) {
			throw `bad price ${price}`;
		}
		this.items.push({ price });
	}

	total() {
		const prices = this.items.map((item) => item.price);
		return prices.reduce((sum, price) => sum + price, 0);
	}

	clear() {
		this.items = [];
	}
}
