// Package hints reads a game's source for what a simulated player should try: the keys
// that it listens for, its chat commands and products, and the arguments of its remotes.
//
// It goes by names and runs nothing, so every answer is a guess. A wrong guess only wastes a step.
package hints

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

const (
	// maxPerName bounds each list of constants.
	maxPerName = 200
	// longestWord leaves out messages, which no handler compares with.
	longestWord = 40
)

// Game is what was read. It is safe for concurrent use.
type Game struct {
	// Keys are names from Enum.KeyCode.
	Keys []string
	// Commands are texts that the game may look for in chat, and Words those that it compares or looks up anywhere.
	Commands, Words []string
	// Products and Passes are the ids of developer products and game passes.
	Products, Passes []float64
	// AsksForFriends is set if the game cares who is whose friend.
	AsksForFriends bool

	// constants has the strings and numbers that go by a name, in lower case. A table's are its keys and items.
	constants map[string][]any
	// aliases has, for a local variable, the name of what it was set to.
	aliases map[*syntax.Local]string
	// functions and handlers are by their own names, and by the names that stand beside them in a call.
	functions, handlers map[string][]*syntax.FunctionExpr
	defined             map[definition]*syntax.FunctionExpr

	mutex  sync.Mutex
	shapes map[*syntax.FunctionExpr][]*Shape
}

// definition is where a function begins.
type definition struct {
	script *tree.Instance
	line   int
}

// packageFolders hold other people's code, whose constants say nothing about the game.
var packageFolders = []string{"Packages", "ServerPackages", "DevPackages", "_Index", "node_modules"}

// Read reads the scripts of a game's places.
func Read(places ...*tree.Instance) *Game {
	g := &Game{
		constants: map[string][]any{}, aliases: map[*syntax.Local]string{},
		functions: map[string][]*syntax.FunctionExpr{}, handlers: map[string][]*syntax.FunctionExpr{},
		defined: map[definition]*syntax.FunctionExpr{}, shapes: map[*syntax.FunctionExpr][]*Shape{},
	}
	for _, place := range places {
		place.Walk(func(path []*tree.Instance) bool {
			last := path[len(path)-1]
			if last.IsScript() && !strings.HasSuffix(last.Name, ".spec") {
				g.read(last)
			}
			return !slices.Contains(packageFolders, last.Name)
		})
	}
	return g
}

// Constants returns the strings and numbers that go by a name.
func (g *Game) Constants(name string) []any { return g.constants[strings.ToLower(name)] }

var (
	hearsChat = regexp.MustCompile(`Chatted|TextChatCommand|MessageReceived|SendingMessage|OnIncomingMessage`)
	// command matches "/fly" and "!give", also at the start of a pattern.
	command = regexp.MustCompile(`^\^?%?([/!;:.]\pL[\pL\d_-]*( \pL+)*)`)
)

// reader reads one script.
type reader struct {
	*Game
	script    *tree.Instance
	hearsChat bool
}

func (g *Game) read(script *tree.Instance) {
	r := reader{g, script, hearsChat.MatchString(script.Source())}
	body := syntax.Parse(script.Source()).Body
	syntax.Inspect(body, r.visit)
	for _, statement := range body.Stats {
		if returned, ok := statement.(*syntax.ReturnStat); ok && len(returned.Values) == 1 {
			r.assign(script.Name, returned.Values[0])
			for _, constant := range r.Constants(nameOf(returned.Values[0])) {
				r.name(script.Name, constant)
			}
		}
	}
}

func (r reader) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.FunctionExpr:
		r.defined[definition{r.script, int(n.Start.Line)}] = n
	case *syntax.LocalFunctionStat:
		r.assign(n.Local.Name, n.Func)
	case *syntax.FunctionStat:
		r.assignTo(n.Target, n.Func)
	case *syntax.LocalStat:
		for i, local := range n.Locals[:min(len(n.Locals), len(n.Values))] {
			r.assign(local.Name, n.Values[i])
			r.aliases[local] = nameOf(n.Values[i])
		}
	case *syntax.AssignStat:
		for i, target := range n.Targets[:min(len(n.Targets), len(n.Values))] {
			r.assignTo(target, n.Values[i])
		}
	case *syntax.TableExpr:
		for _, item := range n.Items {
			if key, isText := literal(item.Key).(string); isText {
				r.assign(key, item.Value)
			}
		}
	case *syntax.FieldExpr:
		r.AsksForFriends = r.AsksForFriends || strings.HasPrefix(n.Name, "IsFriendsWith") || strings.HasPrefix(n.Name, "GetFriends")
		if _, isKey := api.Enum("KeyCode").Item(n.Name); isKey && nameOf(n.Object) == "KeyCode" && n.Name != "Unknown" {
			add(&r.Keys, n.Name)
		}
	case *syntax.StringExpr:
		if match := command.FindStringSubmatch(n.Value); match != nil && r.hearsChat {
			add(&r.Commands, match[1])
		}
	case *syntax.BinaryExpr:
		if n.Op == syntax.Equal || n.Op == syntax.NotEqual {
			r.compare(n.Left, n.Right)
			r.compare(n.Right, n.Left)
		}
	case *syntax.CallExpr:
		r.call(n)
	}
	return true
}

func (r reader) compare(subject, with syntax.Expr) {
	r.noteID(nameOf(subject), literal(with))
	word, isText := literal(with).(string)
	if !isText || typeChecked(subject) != nil {
		return
	}
	add(&r.Words, word)
	if r.hearsChat {
		add(&r.Commands, word)
	}
}

func (r reader) assignTo(target, value syntax.Expr) {
	r.assign(nameOf(target), value)
	switch target := target.(type) {
	case *syntax.FieldExpr:
		r.name(nameOf(target.Object), target.Name)
	case *syntax.IndexExpr:
		r.name(nameOf(target.Object), literal(target.Key))
	}
}

func (r reader) assign(name string, value syntax.Expr) {
	switch value := bare(value).(type) {
	case *syntax.FunctionExpr:
		r.functions[name] = append(r.functions[name], value)
	case *syntax.CallExpr:
		if nameOf(value.Func) == "freeze" && len(value.Args) == 1 {
			r.assign(name, value.Args[0])
		}
	case *syntax.TableExpr:
		for _, item := range value.Items {
			r.name(name, literal(item.Key))
			if word, isText := literal(item.Value).(string); isText || item.Key == nil {
				r.name(name, literal(item.Value))
				r.noteCode(name, word)
			}
			r.noteCode(name, literal(item.Key))
			r.noteIDsIn(name, item)
		}
	default:
		r.name(name, literal(value))
	}
}

func (r reader) name(name string, constant any) {
	if constant == nil || name == "" {
		return
	}
	r.noteID(name, constant)
	name = strings.ToLower(name)
	list := r.constants[name]
	add(&list, constant)
	r.constants[name] = list
}

// noteCode keeps the entries of a table of promo codes or commands, which players type.
func (r reader) noteCode(table string, constant any) {
	word, _ := constant.(string)
	switch table = strings.ToLower(table); {
	case word == "":
	case strings.Contains(table, "codes"):
		add(&r.Words, word)
	case strings.Contains(table, "commands") && r.hearsChat:
		add(&r.Commands, "/"+word)
		add(&r.Commands, "!"+word)
	}
}

// noteIDsIn reads an item of a table such as Products = { Gems = 123 } or Products = { { Id = 123 } }.
func (r reader) noteIDsIn(table string, item syntax.TableItem) {
	if key, isText := literal(item.Key).(string); isText && !notAnID.MatchString(key) {
		r.noteID(table, literal(item.Value))
	}
	if record, isTable := bare(item.Value).(*syntax.TableExpr); isTable {
		for _, field := range record.Items {
			if key, _ := literal(field.Key).(string); strings.EqualFold(key, "id") {
				r.noteID(table, literal(field.Value))
			}
		}
	}
}

var (
	productName = regexp.MustCompile(`(?i)product(s|_?ids?|_?handlers|_?functions)?$|^product_`)
	passName    = regexp.MustCompile(`(?i)pass(es|_?ids?)$|game_?pass$|_pass$`)
	notAnID     = regexp.MustCompile(`(?i)price|cost|amount|robux|count`)
)

func (r reader) noteID(name string, constant any) {
	id, isNumber := constant.(float64)
	switch {
	case !isNumber || id < 1 || id >= 1<<53 || id != math.Trunc(id) || notAnID.MatchString(name):
	case productName.MatchString(name):
		add(&r.Products, id)
	case passName.MatchString(name):
		add(&r.Passes, id)
	}
}

func (r reader) call(call *syntax.CallExpr) {
	if len(call.Args) < 2 {
		r.noteHandler(call)
		return
	}
	ids := []any{literal(call.Args[1])}
	ids = append(ids, r.Constants(nameOf(call.Args[1]))...)
	switch callee := nameOf(call.Func); {
	case literal(call.Args[1]) == nil && len(ids) != 2: // the name stands for many things
	case callee == "PromptProductPurchase":
		r.noteID("product", ids[len(ids)-1])
	case callee == "UserOwnsGamePassAsync" || callee == "PromptGamePassPurchase":
		r.noteID("gamepass", ids[len(ids)-1])
	}
	r.noteHandler(call)
}

var playerName = regexp.MustCompile(`(?i)^_?(player|plr|client|sender)$`)

// noteHandler finds a call such as listen("Buy", function(player, item) end), where the remote gets only a wrapper.
func (r reader) noteHandler(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	handler, _ := bare(call.Args[len(call.Args)-1]).(*syntax.FunctionExpr)
	if handler == nil || len(handler.Params) == 0 || !playerName.MatchString(handler.Params[0].Name) {
		return
	}
	beside := slices.Clone(call.Args[:len(call.Args)-1])
	if method, isField := call.Func.(*syntax.FieldExpr); isField {
		beside = append(beside, method.Object)
	}
	for _, expr := range beside {
		name, isText := literal(expr).(string)
		if !isText {
			name = nameOf(expr)
		}
		r.handlers[name] = append(r.handlers[name], handler)
	}
}

func add[T comparable](list *[]T, item T) {
	if len(*list) < maxPerName && !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// bare takes off brackets and casts.
func bare(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.ParenExpr:
		return bare(e.Inner)
	case *syntax.CastExpr:
		return bare(e.Inner)
	}
	return expr
}

// literal returns a number or a short string, or else nil.
func literal(expr syntax.Expr) any {
	switch e := bare(expr).(type) {
	case *syntax.NumberExpr:
		return e.Value
	case *syntax.StringExpr:
		if e.Value != "" && len(e.Value) <= longestWord {
			return e.Value
		}
	}
	return nil
}

// nameOf returns the last name in an expression, such as "Items" for Config.Items or require(Shared.Items).
func nameOf(expr syntax.Expr) string {
	switch e := bare(expr).(type) {
	case *syntax.LocalExpr:
		return e.Local.Name
	case *syntax.GlobalExpr:
		return e.Name
	case *syntax.FieldExpr:
		return e.Name
	case *syntax.IndexExpr:
		name, _ := literal(e.Key).(string)
		return name
	case *syntax.CallExpr:
		if len(e.Args) == 0 {
			return ""
		}
		if nameOf(e.Func) == "require" {
			return nameOf(e.Args[0])
		}
		name, _ := literal(e.Args[0]).(string)
		return name
	}
	return ""
}
