import { Flamework, Modding, OnStart, Service } from "@flamework/core";

interface Account {
	coins: number;
}

/**
 * The transformer gives this another text at each compile.
 * @metadata macro
 */
function randomId(id?: Modding.Caller<"uuid">) {
	return id;
}

@Service()
export class Bank implements OnStart {
	private isAccount = Flamework.createGuard<Account>();

	onStart() {
		print(randomId()?.size());
		if (!this.isAccount({ coins: "many" })) {
			error("not an account");
		}
	}
}
