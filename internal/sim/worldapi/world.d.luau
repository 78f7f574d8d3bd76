-- The types of rbxls's scenarios, as `rbxls run --types` prints them.
-- Add this file to the setting luau-lsp.types.definitionFiles, and write `function(world: World)`.

export type ScenarioServer = {
	Number: number,
	Place: string,
	PlaceId: number,
	JobId: string,
	PrivateServerId: string,
	Eval: (code: string, ...any) -> ...any,
	Find: (path: string) -> any,
	Require: (path: string) -> any,
	Shutdown: (self: ScenarioServer) -> (),
	Crash: (self: ScenarioServer) -> (),
}

-- What a scenario's file returns: one of these, or a table of them by name.
export type Scenario = (world: World) -> ()
export type ScenarioTests = { [string]: Scenario }

export type ScenarioExpectation = {
	to: ScenarioExpectation,
	be: ScenarioExpectation,
	been: ScenarioExpectation,
	have: ScenarioExpectation,
	was: ScenarioExpectation,
	at: ScenarioExpectation,
	never: ScenarioExpectation,
	a: (typeName: string) -> ScenarioExpectation,
	an: (typeName: string) -> ScenarioExpectation,
	ok: () -> ScenarioExpectation,
	equal: (other: any) -> ScenarioExpectation,
	near: (other: number, limit: number?) -> ScenarioExpectation,
	throw: (part: string?) -> ScenarioExpectation,
}
export type ScenarioMatcher = (received: any, ...any) -> { pass: boolean, message: string? }

export type BotPoint = { x: number, y: number, z: number }
export type BotObject = {
	name: string,
	className: string,
	distance: number,
	position: BotPoint,
	path: string,
	health: number?,
}
export type BotElement = { name: string, className: string, path: string, text: string? }
export type BotState = {
	position: BotPoint,
	health: number,
	maxHealth: number,
	inventory: { string },
	equipped: string?,
	nearbyObjects: { BotObject },
	visibleUI: { BotElement },
}
export type BotTrip = { reached: boolean, position: BotPoint, pathLength: number, cause: string?, reason: string? }

-- A name, an instance, a point of the viewport or a position in the world.
export type BotTarget = string | Instance | Vector2 | Vector3

export type ScenarioBot = {
	Observe: ((self: ScenarioBot, kind: "state"?) -> BotState)
		& ((self: ScenarioBot, kind: "inventory") -> { string })
		& ((
			self: ScenarioBot,
			kind: "nearby" | "npcs" | "find",
			options: (string | { query: string?, radius: number? })?
		) -> { BotObject }),
	MoveTo: (self: ScenarioBot, goal: string | Instance | Vector3, timeout: number?) -> BotTrip,
	Equip: (self: ScenarioBot, tool: string?) -> BotState,
	Unequip: (self: ScenarioBot) -> BotState,
	Activate: (self: ScenarioBot) -> BotState,
	Deactivate: (self: ScenarioBot) -> BotState,
	Interact: (self: ScenarioBot, object: (string | Instance)?) -> BotState,
	Jump: (self: ScenarioBot) -> BotState,
	Click: (self: ScenarioBot, button: (string | Instance)?) -> any,
	Press: (self: ScenarioBot, key: string | Enum.KeyCode, seconds: number?) -> BotState,
	Tap: (self: ScenarioBot, target: BotTarget, seconds: number?) -> BotState,
	Drag: (self: ScenarioBot, from: BotTarget, to: BotTarget, seconds: number?) -> BotState,
	Drive: (self: ScenarioBot, throttle: number, steer: number?, seconds: number?) -> BotState,
	Pinch: (self: ScenarioBot, target: BotTarget, scale: number) -> BotState,
	Aim: (
		self: ScenarioBot,
		target: string | Instance | Vector3
	) -> { screen: { x: number, y: number }, over: string? },
	Command: (self: ScenarioBot, type: string, command: string, args: { [string]: any }?) -> any,
}

export type ScenarioClient = {
	LocalPlayer: Player,
	Bot: ScenarioBot,
	Eval: (code: string, ...any) -> ...any,
	Find: (path: string) -> any,
	Require: (path: string) -> any,
}

-- A player in the game: the Player, its name, its UserId or its client.
export type ScenarioWho = Player | string | number | ScenarioClient

export type ScenarioStore = { Scope: string?, Ordered: boolean? }
export type ScenarioMap = {
	Player: ScenarioWho?,
	Server: ScenarioServer?,
	Around: (Vector3 | Instance | string)?,
	Radius: number?,
	Paths: boolean?,
	Tolerance: number?,
}
export type ScenarioAnimationEvents =
	{ [string]: number | { number } }
	| { { Name: string, Time: number, Value: string? } }
export type ScenarioAnimation = {
	Length: number,
	Markers: ScenarioAnimationEvents?,
	Keyframes: ScenarioAnimationEvents?,
	Looped: boolean?,
}
export type ScenarioItemKind = "GamePass" | "Product" | "Asset" | "Bundle"
export type ScenarioRequest = { Url: string, Method: string, Headers: { [string]: string }, Body: string? }
export type ScenarioResponse = { StatusCode: number?, Headers: { [string]: string }?, Body: string? }

export type ScenarioJoin = { Device: ("Desktop" | "Phone" | "Tablet" | "Console")?, OtherServer: boolean? }

-- A player whose steps return false, and are skipped, when they cannot be done.
export type ScenarioTester = {
	Player: Player?,
	Character: Model?,
	UserId: number?,
	Find: (self: ScenarioTester, fullName: string) -> Instance?,
	Join: (self: ScenarioTester, options: ScenarioJoin?) -> boolean,
	Leave: (self: ScenarioTester) -> boolean,
	Rejoin: (self: ScenarioTester, options: ScenarioJoin?) -> boolean,
	Click: (self: ScenarioTester, path: string, times: number?) -> boolean,
	Type: (self: ScenarioTester, path: string, text: string) -> boolean,
	Press: (self: ScenarioTester, key: string, seconds: number?) -> boolean,
	Chat: (self: ScenarioTester, message: string) -> boolean,
	Befriend: (self: ScenarioTester, name: string) -> boolean,
	Reset: (self: ScenarioTester) -> boolean,
	Use: (self: ScenarioTester, path: string) -> boolean,
	Touch: (self: ScenarioTester, path: string) -> boolean,
	WalkTo: (self: ScenarioTester, position: Vector3) -> boolean,
	ClickAt: (self: ScenarioTester, target: string | Vector3) -> boolean,
	UseTool: (self: ScenarioTester, name: string, target: (string | Vector3)?) -> boolean,
	Drive: (self: ScenarioTester, throttle: number, steer: number, seconds: number) -> boolean,
	Buy: (self: ScenarioTester, productId: number) -> boolean,
	BuyPass: (self: ScenarioTester, passId: number) -> boolean,
	AnswerPrompt: (self: ScenarioTester, buy: boolean) -> boolean,
	ResendReceipt: (self: ScenarioTester) -> boolean,
	ShutdownServer: (self: ScenarioTester) -> boolean,
	CrashServer: (self: ScenarioTester) -> boolean,
	Send: (self: ScenarioTester, remote: string, ...any) -> boolean,
	Flood: (self: ScenarioTester, times: number, remote: string, ...any) -> boolean,
	Teleport: (self: ScenarioTester, path: string) -> boolean,
}

export type World = {
	Server: ScenarioServer,

	Boot: (self: World) -> (),
	RunScript: (self: World, script: string | Instance) -> (),
	AddPlayer: (
		self: World,
		name: string,
		options: {
			UserId: number?,
			DisplayName: string?,
			Device: ("Desktop" | "Phone" | "Tablet" | "Console")?,
			Viewport: Vector2?,
			Server: ScenarioServer?,
		}?
	) -> (Player, ScenarioClient),
	RemovePlayer: (self: World, who: ScenarioWho) -> (),
	Client: (self: World, who: ScenarioWho) -> ScenarioClient,
	SetPosition: (self: World, who: ScenarioWho, position: Vector3) -> (),
	Chat: (self: World, who: ScenarioWho, message: string) -> (),
	Shutdown: (self: World) -> (),

	StartServer: (self: World, options: { Place: (string | number)? }?) -> ScenarioServer,
	Servers: (self: World) -> { ScenarioServer },
	ServerOf: (self: World, who: ScenarioWho) -> ScenarioServer?,
	FailTeleport: (
		self: World,
		fault: { result: (string | Enum.TeleportResult)?, times: number?, raises: boolean? }?
	) -> (),
	SetTeleportTime: (self: World, untilLeaving: number, untilArriving: number?) -> (),

	Step: (self: World, seconds: number?, dt: number?) -> (),
	SkipTime: (self: World, seconds: number) -> (),
	WaitUntil: <T>(self: World, condition: () -> T, timeout: number?) -> T,
	Eventually: <T>(self: World, condition: () -> T, timeout: number?) -> T,

	Log: (...any) -> (),
	Logf: (format: string, ...any) -> (),
	Fmt: (value: any) -> string,
	Try: <A...>(self: World, call: (A...) -> ...any, A...) -> (boolean, ...any),
	ErrorCount: (self: World) -> number,
	Always: (self: World, name: string, condition: () -> ...any) -> (),
	Sometimes: (self: World, name: string, condition: () -> any) -> (),
	Check: (self: World, ...string) -> (),
	ExpectError: (self: World, text: string) -> (),
	ExpectWarning: (self: World, text: string) -> (),
	ExpectNote: (self: World, text: string) -> (),

	MatchMap: (self: World, name: string, view: ScenarioMap?) -> (),
	MatchScreen: (self: World, name: string, who: ScenarioWho, options: { Tolerance: number? }?) -> (),
	MatchTree: (
		self: World,
		name: string,
		root: Instance | string,
		options: { Properties: { string }?, Ignore: { string }?, Depth: number? }?
	) -> (),

	RemoteCountsSorted: (self: World) -> { { Remote: string, Count: number } },
	ReceivedBy: (self: World, who: ScenarioWho) -> { { Remote: string, Time: number, Args: { any } } },
	SetNetwork: (self: World, link: { Latency: number?, Jitter: number?, Loss: number? }, who: ScenarioWho?) -> (),
	SetNetworkLatency: (self: World, seconds: number) -> (),

	ReadDataStore: (self: World, name: string, key: string, store: ScenarioStore?) -> any,
	WriteDataStore: (self: World, name: string, key: string, value: any, store: ScenarioStore?) -> (),
	DataStoreCounts: (self: World) -> { [string]: number },
	SetDataStoreLatency: (self: World, seconds: number) -> (),
	FailDataStore: (self: World, fault: { kind: string?, key: string?, times: number?, applied: boolean? }?) -> (),
	MendDataStore: (self: World) -> (),

	Purchase: (self: World, who: ScenarioWho, productId: number) -> (Enum.ProductPurchaseDecision, string),
	ResendReceipt: (self: World, who: ScenarioWho, purchaseId: string) -> (Enum.ProductPurchaseDecision, string),
	PurchasePrompt: (self: World, who: ScenarioWho) -> { Kind: ScenarioItemKind, Id: number }?,
	AnswerPurchasePrompt: (self: World, who: ScenarioWho, buy: boolean) -> (Enum.ProductPurchaseDecision?, string?),
	Grant: (self: World, who: ScenarioWho, kind: ScenarioItemKind, id: number) -> (),
	SetListing: (self: World, kind: ScenarioItemKind, id: number, listing: { Name: string, Price: number }) -> (),

	SetAnimation: (self: World, id: string | number, animation: ScenarioAnimation) -> (),

	Befriend: (self: World, who: ScenarioWho, whom: ScenarioWho) -> (),
	SetGroupRank: (self: World, who: ScenarioWho, groupId: number, rank: number, role: string?) -> (),
	FilterWord: (self: World, word: string) -> (),
	MockHttp: (self: World, answer: (request: ScenarioRequest) -> string | ScenarioResponse) -> (),

	Explore: (self: World, options: { Players: number?, Seconds: number? }?) -> (),
	Replay: (self: World, ...() -> ()) -> (),
	Tester: (self: World, name: string) -> ScenarioTester,

	SetSeed: (self: World, seed: number) -> (),
	DeferSignals: (self: World) -> (),
	SetStudio: (self: World, isStudio: boolean) -> (),
	Stub: (self: World, name: string, method: (...any) -> ...any) -> (),
}
