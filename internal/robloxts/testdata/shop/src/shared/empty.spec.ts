import { expect, test } from "@rbxts/jest-globals";
import { Cart } from "./cart";

test("an empty cart is free", () => {
	expect(new Cart().total()).toBe(0);
});
