// Command windows checks that the module's types are sound on Windows, where its tests cannot be run.
// It reads the source alone, which takes a tenth of the time of a build.
package main

import (
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS=windows")}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		log.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		os.Exit(1)
	}
}
