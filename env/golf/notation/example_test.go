package notation_test

import (
	"fmt"

	"github.com/golfgym/golfgym/env/golf/notation"
)

func ExampleParse() {
	entries, err := notation.Parse([]byte("waste: 10♥\nstock: 8h, 2c\nJD 5H\n-\n9H\n-\n-\n-\n4S\n"))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s\n", notation.AppendJSON(nil, &entries[0].Board, ""))
	// Output: {"rules":"standard","waste":"TH","stock":["8H","2C"],"columns":[["JD","5H"],[],["9H"],[],[],[],["4S"]]}
}
