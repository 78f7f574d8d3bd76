package core

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// formatParameter matches {1}, {Name} and {Name:int}, and a doubled brace, which stands for one.
var formatParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{|\}\}|\{[^{}]+\}`) })

var timeLayouts = map[string]string{
	"datetime": time.DateTime, "iso8601": time.RFC3339,
	"shorttime": "3:04 PM", "shortdate": "1/2/2006", "shortdatetime": "1/2/2006 3:04 PM",
}

// format fills in the parameters of a translated text. The arguments may be nil.
func (t *translator) format(c engine.Call, text string, args *vm.Table) string {
	size := 0
	return formatParameter().ReplaceAllStringFunc(text, func(parameter string) string {
		if parameter == "{{" || parameter == "}}" {
			return parameter[:1]
		}
		name, specifier, _ := strings.Cut(strings.Trim(parameter, "{}"), ":")
		key := vm.String(name)
		if position, err := strconv.Atoi(name); err == nil {
			key = vm.Number(float64(position))
		}
		if args == nil || args.Get(key).IsNil() {
			c.World.Fail("The arguments have no value for the parameter %s", parameter)
		}
		filled := t.formatArgument(c, args.Get(key), specifier)
		size += len(filled)
		c.World.VM.Reserve(size)
		return filled
	})
}

func (t *translator) formatArgument(c engine.Call, arg vm.Value, specifier string) string {
	number, isNumber := arg.AsNumber()
	text, isText := arg.AsString()
	switch {
	case isText && specifier == "":
		return text
	case isText && specifier == "translate":
		return t.translate(text, "")
	case !isNumber:
		c.World.Fail("A %s does not fit the format specifier %q", c.World.VM.TypeName(arg), specifier)
	}
	if isLocal := specifier == "" || specifier == "fixed" || specifier == "num" || strings.HasPrefix(specifier, "short"); isLocal && languageOf(t.locale) != "en" {
		c.World.NoteInert("Translator.FormatByKey")
	}
	if layout, isTime := timeLayouts[specifier]; isTime {
		return time.Unix(value.ToInt64(math.Trunc(number)), 0).UTC().Format(layout)
	}
	whole := value.ToInt64(math.Trunc(number))
	switch specifier {
	case "int":
		return strconv.FormatInt(whole, 10)
	case "hex":
		return strconv.FormatUint(uint64(whole), 16)
	case "HEX":
		return strings.ToUpper(strconv.FormatUint(uint64(whole), 16))
	case "fixed":
		return strconv.FormatFloat(number, 'f', 2, 64)
	case "num", "":
		return withThousands(strconv.FormatFloat(number, 'f', 2, 64))
	}
	c.World.Fail("A number does not fit the format specifier %q", specifier)
	return ""
}

func withThousands(fixed string) string {
	firstDigit := len(fixed) - len(strings.TrimPrefix(fixed, "-"))
	for at := strings.IndexByte(fixed, '.') - 3; at > firstDigit; at -= 3 {
		fixed = fixed[:at] + "," + fixed[at:]
	}
	return fixed
}
