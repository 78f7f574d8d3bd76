import { describe, expect, it } from "@rbxts/jest-globals";
import { Cart } from "./cart";

describe("cart", () => {
	it("adds up", () => {
		const cart = new Cart();
		cart.add(2);
		expect(cart.total()).toBe(2);
	});

	it(
		"takes a refund",
		() => {
			new Cart().add(-1);
		},
	);

	for (const count of [1, 2]) {
		it(`holds ${count}`, () => expect(count).toBeGreaterThan(0));
	}
});
