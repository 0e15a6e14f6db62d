package collyext

import "context"

type watch struct{}

func (*watch) close() {}

type selectors struct{}

func (*selectors) wait(context.Context) {}
