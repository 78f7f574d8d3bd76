import { Cart } from "shared/cart";

const cart = new Cart();
cart.add(5);
const total = cart.total();
print("total", total);
try {
	cart.add(-total);
} finally {
	print("closed");
}
