package shop

import (
	"fmt"
	"math/rand/v2"
	"strconv"
)

// A Product holds the texts of one item as they stand on its page, in every markup.
type Product struct {
	ID    int
	Name  string // differs from every other product's
	Brand string
	Price string // such as "$24.90"
	SKU   string
	// Rating is such as "4.5". Every fourth product has none.
	Rating string
	Tags   []string
	Blurb  string
}

// Path returns the address of the product's page below the site's.
func (p Product) Path() string { return "/product/" + strconv.Itoa(p.ID) }

// MembersPrice is a tenth less than the price.
func (p Product) MembersPrice() string {
	price, _ := strconv.ParseFloat(p.Price[1:], 64)
	return fmt.Sprintf("$%.2f", 0.9*price)
}

var (
	materials = []string{"Oak", "Copper", "Linen", "Slate", "Walnut", "Enamel", "Brass", "Cork", "Stoneware", "Bamboo", "Steel"}
	things    = []string{"Kettle", "Lamp", "Tray", "Stool", "Planter", "Clock", "Bowl", "Shelf", "Teapot", "Mirror", "Basket", "Jug", "Coat Rack"}
	brands    = []string{"Northfold", "Harbour Works", "Quillmark", "Low Meadow", "Tinsmith Row", "Ostrava Home", "Fernhill"}
	tags      = []string{"handmade", "gift", "recycled", "outdoor", "compact", "classic", "washable", "limited run"}
	virtues   = []string{"ages well", "wipes clean in seconds", "packs flat for a move", "suits a small room", "can be mended at home"}
)

// Item returns product number id, counted from 1. It is the same in every process.
func Item(id int) Product {
	random := rand.New(rand.NewPCG(uint64(id), 1))
	p := Product{
		ID:    id,
		Name:  materials[id%len(materials)] + " " + things[id%len(things)] + " " + model(id),
		Brand: brands[random.IntN(len(brands))],
		Price: fmt.Sprintf("$%d.%d0", 8+random.IntN(180), random.IntN(10)),
		SKU:   fmt.Sprintf("HW-%06d", 104000+7*id),
		Blurb: fmt.Sprintf("Made in batches of %d, it %s and comes with a guarantee of %d years.",
			20+random.IntN(200), virtues[random.IntN(len(virtues))], 2+random.IntN(8)),
	}
	if id%4 != 0 {
		p.Rating = fmt.Sprintf("%d.%d", 3+random.IntN(2), random.IntN(10))
	}
	for _, i := range random.Perm(len(tags))[:2+random.IntN(3)] {
		p.Tags = append(p.Tags, tags[i])
	}
	return p
}

func model(id int) string { return fmt.Sprintf("%c%d", 'A'+id%26, 10+id/26) }
