// Command collyheal-model-mdl serves the MDL change model as a plugin.
package main

import (
	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/plugins"
)

func main() { plugins.Serve(mdl.New()) }
