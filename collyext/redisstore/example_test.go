package redisstore_test

import (
	"fmt"
	"log"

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
