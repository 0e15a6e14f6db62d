// Command collyheal-model-tree-edit serves the tree-edit change model as a plugin.
package main

import (
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/plugins"
)

func main() { plugins.Serve(treeedit.Default()) }
