package robust_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

func ExampleLearn() {
	tree, err := dom.Parse([]byte(`<table><tr><th>Shelf<td>B4<tr><th>Pages<td>212</table>`), "")
	if err != nil {
		log.Fatal(err)
	}
	set, err := robust.Learn(context.Background(), []robust.Example{
		{Page: robust.Page{Tree: tree}, Labels: robust.Labels{"pages": {Text: "212"}}},
	}, robust.LearnOptions{}) // give a Model, such as treeedit.Default(), to rank by robustness
	if err != nil {
		log.Fatal(err)
	}

	for _, later := range []string{
		`<table><tr><th>Shelf<td>C1<tr><th>Plates<td>12<tr><th>Pages<td>96</table>`,
		`<table><tr><th>Shelf<td>C1<tr><th>Plates<td>12</table>`,
	} {
		if tree, err = dom.Parse([]byte(later), ""); err != nil {
			log.Fatal(err)
		}
		pages := set.Extract(robust.Page{Tree: tree}, robust.ExtractOptions{}).Fields["pages"]
		fmt.Printf("%s %q\n", pages.Status, pages.Text)
	}
	// Output:
	// fallback "96"
	// absent ""
}

func ExampleSet_Revise() {
	learn := func(source string) *robust.Set {
		tree, err := dom.Parse([]byte(source), "")
		if err != nil {
			log.Fatal(err)
		}
		set, err := robust.Learn(context.Background(), []robust.Example{
			{Page: robust.Page{Tree: tree}, Labels: robust.Labels{"fee": {Text: "£4"}}},
		}, robust.LearnOptions{})
		if err != nil {
			log.Fatal(err)
		}
		return set
	}
	set, err := learn(`<h1>Knots</h1><b>£4</b>`).Revise(learn(`<h1>Knots</h1><em>£4</em>`), "the site was restyled", time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Revision(), set.Revisions()[1].Changes)
	// Output: 2 [{fee //body/b[1] //body/em[1]}]
}

func ExampleParse() {
	_, err := robust.Parse([]byte(`{"format": 7}`))
	fmt.Println(err)
	// Output: wrapper file is from a newer version of collyheal: it has format 7, and this one reads up to 4
}

func ExampleDescribe() {
	tree, err := dom.Parse([]byte(`<b>Deposit</b><b class="fee">£4</b>`), "")
	if err != nil {
		log.Fatal(err)
	}
	fee := tree.Parent(dom.Node(tree.Len() - 1))
	selector, _ := robust.Describe(tree, nil, []dom.Node{fee})
	fmt.Println(selector.CSS)
	// Output: .fee
}
