package memory

import (
	"testing"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

func TestACorrectionAlwaysLeavesAWrapper(t *testing.T) {
	wrapper := func(op expr.Op, name, value string) schema.Wrapper {
		step := expr.Step{Name: "p", Tests: []expr.Test{{Op: op, Name: name, Value: value}}}
		return schema.Wrapper{XPath: expr.Query{Path: expr.Path{Steps: []expr.Step{step}}}, Copy: 1}
	}
	byLabel, byName := wrapper(expr.Begins, "", "Sold"), wrapper(expr.Token, "class", "seller")
	v := &schema.Variant{Wrappers: []schema.Wrapper{byLabel, byName}}
	v.Profile.Looks = []schema.Look{{Channel: schema.Shown, Label: "Sold"}}
	f := &schema.Field{Name: "seller", Kind: schema.Text, Variants: []*schema.Variant{v}}
	var site Site
	for _, label := range []string{"Sold new", "Sold used", "Sold for parts"} {
		failed := Sighting{Standing: Failed, Variant: v.ID(), Setting: setting.Sighting{schema.Label: schema.StemsOf(label)}}
		site.Visits = append(site.Visits, &Visit{Fields: map[string]Sighting{f.Name: failed}})
	}

	if got := site.Corrected(f, v); got == nil || len(got.Wrappers) != 1 {
		t.Errorf("with a runner-up that goes by a name, the correction is %+v", got)
	}
	v.Wrappers = v.Wrappers[:1]
	if got := site.Corrected(f, v); got != nil {
		t.Errorf("with no other wrapper, the correction has %d wrappers; want no correction", len(got.Wrappers))
	}
}
