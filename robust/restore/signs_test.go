package restore_test

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

// sowings is a table whose columns have classes, and hold numbers that are all alike.
func sowings(first int, columns ...string) string {
	var rows strings.Builder
	for id := first; id < first+8; id++ {
		fmt.Fprintf(&rows, `<tr class="line"><td class="plant">%s</td>`, plantName(id))
		for _, column := range columns {
			fmt.Fprintf(&rows, `<td class="%s">%d</td>`, column, 10+id*len(column)%80)
		}
	}
	return framed(`<h1>Trials</h1><table class="trials"><tr><th>plant</th><th>` + strings.Join(columns, "</th><th>") + `</th></tr>` + rows.String() + `</table>`)
}

func packet(id int) string {
	return framed(fmt.Sprintf(`<div class="packet"><h1 class="name">%s</h1><p class="buy"><span class="price">%s</span> <span class="trend up">%d.5%%</span></p>
<ul class="facts"><li class="weight">%d g</li><li class="height">%d cm</li></ul></div><p class="pager"><a class="next" href="/plant/%d">Next</a></p>`,
		plantName(id), plantPrice(id), id%9, 10+id%50, 20+id%70, id+1))
}

func TestAVariantOfAPageIsNoRenaming(t *testing.T) {
	store := taught(t, packet)
	for name, change := range map[string]func(string) string{
		"another state":   replace("trend up", "trend down"),
		"a sale":          rewrite(`<span class="price">([^<]*)`, `<del>$1</del> <span class="sale">£1.45`),
		"another unit":    replace(`"weight"`, `"depth"`, " g<", " mm<"),
		"another link":    replace(`"next"`, `"back"`, "Next", "Previous"),
		"a disabled link": rewrite(`class="next" href="[^"]*"`, `class="off" href="#"`),
	} {
		t.Run(name, func(t *testing.T) { wantUntouched(t, open(t, store), change(packet(50))) })
	}
	t.Run("another column", func(t *testing.T) {
		wantUntouched(t, open(t, taught(t, func(id int) string { return sowings(id, "sown", "lost") })), sowings(50, "sown", "sold"))
	})
}

// renameAll hashes each class and id.
func renameAll(page string) string {
	return regexp.MustCompile(`(class|id)="[^"]*`).ReplaceAllStringFunc(page, func(attribute string) string {
		key, value, _ := strings.Cut(attribute, `="`)
		names := strings.Fields(value)
		for i, name := range names {
			names[i] = fmt.Sprintf("x%x", crc32.ChecksumIEEE([]byte(name)))
		}
		return key + `="` + strings.Join(names, " ")
	})
}

func TestAValueUnderAnothersSignGetsNoName(t *testing.T) {
	template := open(t, taught(t, func(id int) string { return sowings(id, "sown", "grown") }))
	doc := parse(renameAll(sowings(50, "grown", "sown")))
	report := template.Restore(doc.Nodes[0])
	if doc.Find(".sown, .grown").Length() > 0 || doc.Find(".plant").Length() != 8 || !slices.Contains(report.Parts, restore.Part{Was: "td.sown", Status: robust.Failed}) {
		t.Errorf("%+v\n%s", report.Parts, render(doc))
	}
}

func TestWordsInThePlaceOfANumberGetNoName(t *testing.T) {
	doc := parse(renameAll(rewrite(`"price">[^<]*`, `"gone">Sold out`)(packet(50))))
	open(t, taught(t, packet)).Restore(doc.Nodes[0])
	if doc.Find(".price").Length() > 0 || doc.Find("h1.name").Text() != plantName(50) {
		t.Error(render(doc))
	}
}

func TestAUnionOfOldAndNewSelectorsFindsEachRowOnce(t *testing.T) {
	const union = "div.card, article.tile"
	doc := parse(rewrite(`(?s)<div class="card"(.*?)</div>`, `<article class="tile"$1</article>`)(eightCards(50)))
	open(t, taught(t, eightCards)).Restore(doc.Nodes[0], union)
	if rows, prices := doc.Find(union).Length(), doc.Find("article.tile > .price").Length(); rows != 8 || prices != 8 {
		t.Errorf("%d rows and %d prices", rows, prices)
	}
}

// offer has a sale on every fourth plant, and is out of stock on every third.
func offer(id int, usual, sale, badge string) string {
	price, stock := fmt.Sprintf(usual, plantPrice(id)), ""
	if id%4 == 1 {
		price = fmt.Sprintf(sale, plantPrice(id), "£1.45")
	}
	if id%3 == 0 {
		stock = badge
	}
	return framed(fmt.Sprintf(`<div class="packet"><h1 class="name">%s</h1><p class="buy">%s</p>%s<p class="about">Sow %d seeds to a pot, and keep them damp.</p></div>`, plantName(id), price, stock, id))
}

func taughtOffers(t *testing.T, usual, sale string) *restore.Template {
	template := open(t, heal.Memory())
	for id := range 12 {
		template.Restore(root(offer(id, usual, sale, `<b class="stock">Sold out</b>`)))
	}
	return template
}

func TestThePricesOfASaleGetNoNamesOfEachOther(t *testing.T) {
	const usual = `<span class="price">%s</span>`
	template := taughtOffers(t, usual, `<span class="price line-through">%s</span> <span class="sale">%s</span>`)
	doc := parse(renameAll(offer(13, usual, `<span class="deal">%[2]s</span> <s>%[1]s</s>`, "")))
	template.Restore(doc.Nodes[0])
	if price, sale := doc.Find(".price").Text(), doc.Find(".sale").Text(); price != "" && price != plantPrice(13) || sale != "" && sale != "£1.45" {
		t.Errorf("the price is %q and the sale's %q in\n%s", price, sale, render(doc))
	}
}

func TestAShadeIsANameAndNoSerialNumber(t *testing.T) {
	const usual, sale = `<span class="font-bold">%s</span>`, `<del>%s</del> <span class="font-bold text-red-600">%s</span>`
	doc := parse(renameAll(offer(13, usual, sale, "")))
	taughtOffers(t, usual, sale).Restore(doc.Nodes[0])
	if got := doc.Find(".text-red-600").Text(); got != "£1.45" {
		t.Errorf("got %q in\n%s", got, render(doc))
	}
}

func TestABadgeIsKnownByItsText(t *testing.T) {
	const usual, sale = `<span class="price">%s</span>`, `<del>%s</del> <span class="sale">%s</span>`
	for badge, want := range map[string]string{"Sold out": "Sold out", "Organic": ""} {
		doc := parse(renameAll(offer(18, usual, sale, `<b class="flag">`+badge+`</b>`)))
		taughtOffers(t, usual, sale).Restore(doc.Nodes[0])
		if got := doc.Find(".stock").Text(); got != want {
			t.Errorf("for %q, got %q", badge, got)
		}
	}
}

func TestAnOptionalPartUnderAnotherLabelGetsNoName(t *testing.T) {
	page := func(id int, line string) string {
		return framed(fmt.Sprintf(`<div class="packet"><h1 class="name">%s</h1><span class="price">%s</span>%s<p class="about">Sow %d seeds to a pot.</p></div>`, plantName(id), plantPrice(id), line, id))
	}
	template := open(t, heal.Memory())
	for id := range 12 {
		template.Restore(root(page(id, strings.Repeat(fmt.Sprintf(`<p>Rating: <span class="rating">4.%d</span></p>`, id%10), id%3%2))))
	}
	for label, want := range map[string]string{"Rating": "3.5", "Depth": ""} {
		doc := parse(renameAll(page(20, `<p>`+label+`: <span class="figure">3.5</span></p>`)))
		if template.Restore(doc.Nodes[0]); doc.Find(".rating").Text() != want {
			t.Errorf("under %q, got %q", label, doc.Find(".rating").Text())
		}
	}
}
