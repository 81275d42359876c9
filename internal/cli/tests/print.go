package tests

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/deploy/test"
)

// outcome is that of a whole run.
type outcome struct {
	suites   []suite
	coverage *test.Coverage // may be nil
}

// tally counts tests and assertions alike, and the files that could not be run.
type tally struct{ passed, failed, skipped, broken int }

func count(suites ...suite) (t tally) {
	for _, s := range suites {
		if !s.ran {
			t.broken++
		}
		for _, r := range s.results {
			*[...]*int{test.Passed: &t.passed, test.Failed: &t.failed, test.Skipped: &t.skipped}[r.Status]++
		}
	}
	return t
}

func (t tally) String() string {
	text := fmt.Sprintf("%d passed, %d failed", t.passed, t.failed)
	if t.skipped > 0 {
		text += fmt.Sprintf(", %d skipped", t.skipped)
	}
	if t.broken > 0 {
		text += fmt.Sprintf("; files that could not be run: %d", t.broken)
	}
	return text + "."
}

func where(p test.Place) string {
	return fmt.Sprintf("%s(%d,%d)", cli.Shortened(p.Path), p.Line, p.Column)
}

func title(r test.Result) string {
	if r.IsAssertion {
		return "assert " + r.Name
	}
	return "test " + r.Name
}

func details(r test.Result) []string {
	if r.Cause.Path == "" {
		return r.Details
	}
	return append([]string{"at " + where(r.Cause)}, r.Details...)
}

func (o outcome) print(stdout, stderr io.Writer, format string) error {
	var text string
	switch format {
	case "text":
		text = o.text(cli.UseColor(stdout)) + o.missed() + o.summary()
	case "github":
		text = o.annotations() + o.summary()
	default:
		report, err := xml.MarshalIndent(o.junit(), "", "  ")
		if err != nil {
			return err
		}
		text = xml.Header + string(report) + "\n"
		fmt.Fprint(stderr, o.missed()+o.summary())
	}
	_, err := io.WriteString(stdout, text)
	return err
}

func (o outcome) text(color bool) string {
	var text strings.Builder
	for _, s := range o.suites {
		for _, r := range s.results {
			if r.Status == test.Passed {
				continue
			}
			verdict := map[test.Status]string{test.Failed: cli.Paint(color, "1;31", "FAIL"), test.Skipped: "SKIP"}[r.Status]
			fmt.Fprintf(&text, "%s : %s %s: %s\n", cli.Line(where(r.Place)), verdict, title(r), cli.Line(r.Message))
			for _, detail := range details(r) {
				text.WriteString("  " + cli.Line(detail) + "\n")
			}
		}
	}
	return text.String()
}

func (o outcome) missed() string {
	if o.coverage == nil {
		return ""
	}
	var text strings.Builder
	missed, _ := o.coverage.Report()
	for _, way := range missed {
		text.WriteString(cli.Line(where(way.Place)+" : "+way.Missed) + "\n")
	}
	return text.String()
}

func (o outcome) summary() string {
	text := count(o.suites...).String() + "\n"
	if o.coverage == nil {
		return text
	}
	missed, all := o.coverage.Report()
	return fmt.Sprintf("Coverage: %d of %d arms and outcomes of conditions.\n%s", all-len(missed), all, text)
}

func (o outcome) annotations() string {
	var text strings.Builder
	add := func(at test.Place, severity diag.Severity, title, message string) {
		position := diag.Position{Line: at.Line, Column: at.Column}
		text.WriteString(report.Annotation(diag.Diagnostic{Path: at.Path, Start: position, End: position, Severity: severity, Code: title, Message: message}) + "\n")
	}
	for _, s := range o.suites {
		if !s.ran {
			add(test.Place{Path: s.path, Line: 1, Column: 1}, diag.Error, "test", notRun)
		}
		for _, r := range s.results {
			if r.Status == test.Failed {
				add(r.Place, diag.Error, title(r), strings.Join(append([]string{title(r) + ": " + r.Message}, details(r)...), "; "))
			}
		}
	}
	if o.coverage != nil {
		missed, _ := o.coverage.Report()
		for _, way := range missed {
			add(way.Place, diag.Warning, "coverage", way.Missed)
		}
	}
	return text.String()
}

const notRun = "The file could not be run; the log has its errors."

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (t tally) junit() junitCounts {
	return junitCounts{t.passed + t.failed + t.skipped + t.broken, t.failed, t.broken, t.skipped}
}

func (o outcome) junit() junitReport {
	all := junitReport{junitCounts: count(o.suites...).junit()}
	for _, s := range o.suites {
		name := cli.Shortened(s.path)
		one := junitSuite{Name: name, junitCounts: count(s).junit()}
		if !s.ran {
			one.Cases = []junitCase{{Name: name, Class: name, File: name, Line: 1, Error: &junitProblem{Message: notRun}}}
		}
		for _, r := range s.results {
			c := junitCase{Name: r.Name, Class: name, File: name, Line: r.Line}
			switch r.Status {
			case test.Failed:
				c.Failure = &junitProblem{r.Message, strings.Join(append([]string{where(r.Place) + " : " + title(r)}, details(r)...), "\n")}
			case test.Skipped:
				c.Skipped = &junitProblem{Message: r.Message}
			}
			one.Cases = append(one.Cases, c)
		}
		all.Suites = append(all.Suites, one)
	}
	return all
}
