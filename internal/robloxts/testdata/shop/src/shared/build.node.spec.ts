import { it } from "vitest";

it("is for Node, and not for the game", () => {});
