// Package bench measures whole crawls of the demo shop, served by another process.
// It has only benchmarks; docs/production.md gives their commands and results.
package bench
