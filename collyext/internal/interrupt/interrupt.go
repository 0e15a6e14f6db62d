// Package interrupt lets a caller stop waiting for a call that knows no context.
package interrupt

import "context"

// Call returns what call returns, or the context's error if that ends first. The call then runs on unheard.
func Call[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
