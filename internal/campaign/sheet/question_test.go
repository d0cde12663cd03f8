package sheet

import (
	"math"
	"reflect"
	"testing"
)

func TestQuestions(t *testing.T) {
	for _, c := range []struct {
		kind     Kind
		of, want string
	}{
		{Rate, " impact speed >= 1e1", "impact speed>=10"}, {Rate, "hit=TRUE", "hit==1"}, {Ratio, "km/h / l", "km/h / l"}, {Slope, "y~x", "y ~ x"},
		{Rate, "a<0 OR b<1&&c>5%", "a<0 or b<1 and c>0.05"}, {Rate, "wear and tear>0", "wear and tear>0"},
		{Rate, "k == cut in", `k=="cut in"`}, {Rate, "k=='stop and go' or k!=\"3\"", `k=="stop and go" or k!="3"`},
		{Rate, "load > strength (kN) or a<=b_2", "load>strength (kN) or a<=b_2"},
		{Rate, "a<b+1", ""}, {Rate, "a<b-c", ""}, {Rate, "a<2b", ""}, {Rate, "a<A", ""}, {Rate, "a<NaN", ""}, {Rate, `a<"b"`, ""}, {Rate, "a<b or", ""},
		{Rate, "margin", ""}, {Rate, "a<0,5", ""}, {Rate, "0<a<1", ""}, {Ratio, "a/b/c", ""}, {Slope, "y~", ""}, {"", "", ""},
		{Rate, "a<0 or", ""}, {Rate, "k==a or b", ""}, {Rate, "k==a or", ""}, {Rate, "(a<0 or k==b) and c<0", ""}, {Rate, "a==inf", ""}, {Rate, "a<1 or a<2 or a<3 or a<4 or a<5", ""},
	} {
		q, err := Asked{Inputs: []string{"x"}, Kind: c.kind, Of: c.of}.parse()
		if (err == nil) != (c.want != "") || err == nil && q.Of != c.want {
			t.Errorf("%+v: %q, %v", c, q.Of, err)
		}
	}
}

func TestConditionsOnRows(t *testing.T) {
	for _, c := range []struct {
		rows, rate string
		want       float64
	}{
		{"1,0.30000000000000004\n2,0.3000001\n", "y<=0.3", 0.5},
		{"1,-5.551115123125783e-17\n2,0.1\n", "y<0", 0.5},
		{"1,1.7976931348623157e308\n2,-inf\n", "y<1", 0.5},
		{"1,1\n2,2\n3,3\n4,4\n", "x==1 or x>2 and y>3", 0.5},
		{"1,\n2,2\n", "x==1 or y<0", 0.5},
		{"1,2\n2,2\n3,inf\n4,-inf\n", "x<y", 0.5},
		{"0.3,0.30000000000000004\ninf,inf\n1,2\n1,0\n", "y<=x", 0.75},
	} {
		s, err := labelled.readText("t.csv", "x,y\n"+c.rows, Asked{Inputs: []string{"x"}, Kind: Rate, Of: c.rate})
		if err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if got := census(s); math.Abs(got-c.want) > 1e-15 {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestOutputsThatAreMissingTogetherAreNotSafe(t *testing.T) {
	_, err := labelled.readText("t.csv", "x,a,b\n1,1,1\n2,,\n", Asked{Inputs: []string{"x"}, Kind: Rate, Of: "a<0 and b<0"})
	wantError(t, "both missing", err, "row 3")
	_, err = labelled.readText("t.csv", "x,a,b\n1,1,1\n2,1,\n", Asked{Inputs: []string{"x"}, Kind: Rate, Of: "a<b"})
	wantError(t, "the second column missing", err, `row 3, column "b"`)
}

func TestKnownColumnsRuleRowsOut(t *testing.T) {
	for among, want := range map[string][]float64{"x>1": {0, 0.5, 0.5}, "x>2 and y>0": {0, 0, 1}, "x>2 or y>0": {1. / 3, 1. / 3, 1. / 3}, "x>y": {1. / 3, 1. / 3, 1. / 3}} {
		s, err := Table{}.readText("t.csv", "x\n1\n2\n3\n", Asked{Inputs: []string{"x"}, Kind: Mean, Of: "y", Among: among})
		if err != nil || !reflect.DeepEqual(s.Table.Mass, want) || (s.Target.Size() == 1) != (among == "x>1") {
			t.Errorf("%s: %+v, %v", among, s, err)
		}
	}
	_, err := Table{}.readText("t.csv", "x,z\n1,1\n,1\n", Asked{Inputs: []string{"x", "z"}, Kind: Slope, Of: "y~x"})
	wantError(t, "a slope on an empty input", err, `scenario 2, column "x"`)
}

func FuzzQuestion(f *testing.F) {
	f.Add("margin <= -1.5")
	f.Add("kind == 'cut in' and a<1 || b!=x")
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Asked{Inputs: []string{"x"}, Kind: Rate, Of: text}.parse()
		if err != nil {
			wantError(t, text, err, "--rate")
		} else if again, err := q.Asked.parse(); err != nil || !reflect.DeepEqual(again.event, q.event) {
			t.Errorf("%q was written as %q, which reads otherwise: %v", text, q.Of, err)
		}
	})
}
