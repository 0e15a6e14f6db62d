//go:build race

package testsize

const isRacing = true
