package redisstore_test

import (
	"fmt"
	"log"

	"github.com/gocolly/colly/v2"
	"github.com/redis/go-redis/v9"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/collyext/redisstore"
)

func ExampleOpen() {
	store, set, err := redisstore.Open("redis://:secret@localhost:6379/0?set=film")
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	fmt.Println(set)
	// Output: film
}

// A crawler that has a Redis client already shares it with the store.
func ExampleNew() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	defer client.Close()

	h := collyext.New(colly.NewCollector(), collyext.WithStore(redisstore.New(client)))
	h.OnHeal(func(e *collyext.Heal) { log.Println(e.Set, "is now at revision", e.Revision.Number) })
}
