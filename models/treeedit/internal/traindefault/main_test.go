package main

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestOnlyOneItemAtTwoDatesIsARevision(t *testing.T) {
	var c corpusCase
	if err := json.Unmarshal([]byte(`{"suite": "drift", "view": "full", "site": "shop.example/tea",
		"examples": [{"page": "a", "url": "/1", "date": "2020", "fields": {"title": "Tea"}}],
		"tests": [
			{"page": "same address", "url": "/1", "date": "2021"},
			{"page": "same title", "url": "/2", "date": "2021", "fields": {"title": "Tea"}},
			{"page": "same date", "url": "/1", "date": "2020"},
			{"page": "another item", "url": "/3", "date": "2021", "fields": {"title": "Coffee"}}]}`), &c); err != nil {
		t.Fatal(err)
	}
	want := []revision{{"shop.example", "a", "same address"}, {"shop.example", "a", "same title"}}
	if got := c.revisions(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if c.View = "markup"; c.revisions() != nil {
		t.Error("pages without their metadata were taken")
	}
}
