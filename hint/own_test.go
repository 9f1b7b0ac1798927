package hint_test

import (
	"os"
	"testing"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/models/shipped"
)

func TestWork(t *testing.T) {
	const early = `{"waste":"6","stock":["4","9","K","2","7"],"columns":[["A","2","3"],["8","7","5"],["Q","3","5"],["6","4","T"],["J","T","8"],["4","7","9"],["Q","J","6"]]}`
	advisor, _ := hint.NewAdvisor(hint.Options{Config: agents.Config{Models: shipped.Model}, AllowWork: true})
	for fields, want := range map[string]string{
		`"work":0.01`:                   `"exact":false`,
		`"work":0.01,"objective":"win"`: `"objective":"win","exact":false`,
		`"work":50`:                     `"exact":true`,
		`"work":null`:                   `"exact":true`,
		`"work":0`:                      `a number above 0`,
		`"work":"5"`:                    `a number above 0`,
		`"work":1e9`:                    `"code":"bad_request"`,
		`"work":5,"agent":"neural"`:     `not of neural`,
	} {
		expectAnswer(t, advisor, with(early, fields), want)
	}
	expectAnswer(t, newAdvisor(t), with(early, `"work":5`), `cannot choose`)

	quick, _ := hint.NewAdvisor(hint.Options{Config: agents.Config{Models: shipped.Model, Work: 0.01}, AllowWork: true,
		Agents: []string{"expert", "neural", "alone=Expert:scout=none", "usual=expert:work=100", "least=expert:work=0.001"}})
	for fields, want := range map[string]string{
		`"agent":"expert"`:          `"exact":false,"agent":"expert"`,
		`"work":50`:                 `"exact":true`,
		`"agent":"neural"`:          `"agent":"neural"`,
		`"agent":"alone"`:           `"exact":false`,
		`"agent":"usual"`:           `"exact":true`,
		`"agent":"least","work":50`: `"exact":true,"agent":"least"`,
	} {
		expectAnswer(t, quick, with(early, fields), want)
	}
}

func TestWithModelPlaysAsTheFileDoes(t *testing.T) {
	for name, position := range map[string]string{"v2-value-odd": midgame, "v2-policy-odd": with(midgame, `"rules":"wrap"`)} {
		path := "../models/testdata/" + name + ".safetensors"
		file, _ := os.ReadFile(path)
		own, err := newAdvisor(t).WithModel(file)
		if err != nil {
			t.Fatal(err)
		}
		position = with(position, `"agent":"neural"`)
		expectAnswer(t, own, position, string(text(ask(t, newAdvisor(t, "neural=neural:any-rules=true,model="+path), position))))
		expectAnswer(t, own, with(midgame, `"rules":"queens"`), "trained for")
	}
	if _, err := newAdvisor(t).WithModel([]byte("<html>")); err == nil {
		t.Error("a page was taken for a model")
	}
}
