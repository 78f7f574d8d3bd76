# What Roblox and TestEZ add to Luau's globals, for selene. Its own Roblox library
# is downloaded on first use, which would make the check depend on the network.
base: luau
globals:
  # The engine
  Enum: { any: true }
  Instance: { any: true }
  elapsedTime: { any: true }
  game: { any: true }
  plugin: { any: true }
  script: { any: true }
  settings: { any: true }
  shared: { any: true }
  task: { any: true }
  tick: { any: true }
  time: { any: true }
  UserSettings: { any: true }
  wait: { any: true }
  warn: { any: true }
  workspace: { any: true }
  # Value types
  Axes: { any: true }
  BrickColor: { any: true }
  CFrame: { any: true }
  Color3: { any: true }
  ColorSequence: { any: true }
  ColorSequenceKeypoint: { any: true }
  Content: { any: true }
  DateTime: { any: true }
  DockWidgetPluginGuiInfo: { any: true }
  Faces: { any: true }
  Font: { any: true }
  NumberRange: { any: true }
  NumberSequence: { any: true }
  NumberSequenceKeypoint: { any: true }
  OverlapParams: { any: true }
  PhysicalProperties: { any: true }
  Random: { any: true }
  Ray: { any: true }
  RaycastParams: { any: true }
  Rect: { any: true }
  Region3: { any: true }
  Region3int16: { any: true }
  SharedTable: { any: true }
  TweenInfo: { any: true }
  UDim: { any: true }
  UDim2: { any: true }
  Vector2: { any: true }
  Vector2int16: { any: true }
  Vector3: { any: true }
  Vector3int16: { any: true }
  # TestEZ gives these to specs
  afterAll: { any: true }
  afterEach: { any: true }
  beforeAll: { any: true }
  beforeEach: { any: true }
  describe: { any: true }
  expect: { any: true }
  expectError: { any: true }
  it: { any: true }
