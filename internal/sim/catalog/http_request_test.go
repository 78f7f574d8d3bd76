package catalog_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
	"github.com/rbxls/rbxls/internal/sim/web"
)

func TestOnlyTheMockAnswersRequests(t *testing.T) {
	w := simtest.New(t, engine.Options{})
	server := w.Open(engine.Server)
	w.Run(server, `print(pcall(game.HttpService.GetAsync, game.HttpService, "https://example.com"))`)
	wantConsole(t, w, "false Http requests are not enabled. Enable via game settings")

	context := server.NewContext(nil)
	mock, err := context.Load(`local request = ...
		task.wait(1)
		if request.Url:find("gone") then return { StatusCode = 404 } end
		if request.Url:find("down") then error("HttpError: Timedout", 0) end
		return request.Method .. " " .. tostring(request.Body) .. " " .. tostring(request.Headers["Content-Type"])`, "mock")
	if err != nil {
		t.Fatal(err)
	}
	web.CloudOf(w.World).MockHTTP(&engine.Callback{Function: mock, Context: context})
	w.Run(server, `local http = game.HttpService
		print(http:PostAsync("https://example.com", "{}"))
		local response = http:RequestAsync({ Url = "https://example.com/gone" })
		print(response.Success, response.StatusCode, response.StatusMessage)
		for _, url in { "https://example.com/gone", "https://example.com/down", "example" } do
			print(pcall(http.GetAsync, http, url))
		end`)
	w.Play(5)
	wantConsole(t, w, "POST {} application/json\nfalse 404 Not Found\nfalse HTTP 404 (Not Found)\nfalse HttpError: Timedout\nfalse HttpError: InvalidUrl")
}
