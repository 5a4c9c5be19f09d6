// Bench measures what one scenario costs in a batch: on the embedded engine, on
// real releases, and at the floor, where bare testscript unpacks the same
// archives and every command does nothing. Run it at the root of the repository:
//
//	go run ./internal/bench
//
// Each contestant is a process of its own, with the same number of jobs and its
// files on the same file system. The rounds are interleaved; the median is shown.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/suite"
)

//go:embed linked-skill.txtar
var archive []byte

type settings struct {
	copies, realCopies, rounds, jobs int
	releases                         []string
}

func main() {
	var s settings
	flag.IntVar(&s.copies, "copies", 2000, "scenarios in a batch")
	flag.IntVar(&s.realCopies, "real-copies", 4, "scenarios in a batch on a real release")
	flag.IntVar(&s.rounds, "rounds", 5, "how often each batch runs")
	flag.IntVar(&s.jobs, "jobs", runtime.GOMAXPROCS(0), "scenarios at once")
	releases := flag.String("releases", "1.19.5,2.2.5", "the OpenCode versions to measure, if any")
	floorDir := flag.String("floor", "", "be the floor, on the scripts in this `directory`")
	flag.Parse()
	s.releases = strings.FieldsFunc(*releases, func(c rune) bool { return c == ',' })

	var err error
	if *floorDir != "" {
		err = runFloor(*floorDir, s.jobs)
	} else {
		err = measure(s)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

// A contestant runs a batch.
type contestant struct {
	name    string
	copies  int
	command []string
	samples []sample
}

// A sample is the cost of one scenario, and the peak memory of the largest process.
type sample struct {
	wall, cpu time.Duration
	peak      int64
}

func measure(s settings) error {
	parent := os.Getenv("TMPDIR")
	if _, err := os.Stat("/dev/shm"); parent == "" && err == nil {
		parent = "/dev/shm" // where skillsim would put its worlds
	}
	dir, err := os.MkdirTemp(parent, "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	bin, err := os.MkdirTemp("", "bench") // /dev/shm may not allow programs
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)

	contestants, err := prepare(s, dir, filepath.Join(bin, "skillsim"))
	if err != nil {
		return err
	}
	for round := range s.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, s.rounds)
		for _, c := range contestants {
			if err := c.run(dir); err != nil {
				return err
			}
		}
	}
	return report(s, contestants)
}

func prepare(s settings, dir, skillsim string) ([]*contestant, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if _, err := execute(exec.Command("go", "build", "-o", skillsim, "./cmd/skillsim")); err != nil {
		return nil, err
	}
	floor, large, small := filepath.Join(dir, "floor"), filepath.Join(dir, "large"), filepath.Join(dir, "small")
	if err := errors.Join(writeFloor(floor, s.copies), writeSuite(skillsim, large, s.copies), writeSuite(skillsim, small, s.realCopies)); err != nil {
		return nil, err
	}
	jobs := strconv.Itoa(s.jobs)
	contestants := []*contestant{{name: "floor", copies: s.copies, command: []string{self, "-floor", floor, "-jobs", jobs}}}
	enter := func(target, suiteDir string, copies int) {
		contestants = append(contestants, &contestant{name: target, copies: copies, command: []string{skillsim, "run", suiteDir, "--target", target, "--jobs", jobs}})
	}
	for _, profile := range engine.ProfileNames() {
		enter(profile, large, s.copies)
	}
	for _, release := range s.releases {
		enter("opencode@"+release, small, s.realCopies)
	}
	return contestants, nil
}

// writeSuite writes copies of the archive, each with a golden under every profile.
func writeSuite(skillsim, dir string, copies int) error {
	scripts := filepath.Join(dir, suite.ScriptsDir)
	first := filepath.Join(scripts, "0"+suite.Ext)
	if err := errors.Join(os.MkdirAll(scripts, 0o755), os.WriteFile(first, archive, 0o644)); err != nil {
		return err
	}
	for _, profile := range engine.ProfileNames() {
		if _, err := execute(exec.Command(skillsim, "run", first, "--target", profile, "--update")); err != nil {
			return err
		}
		if err := multiply(filepath.Join(dir, suite.GoldenDir, profile, "0"+suite.GoldenExt), copies); err != nil {
			return err
		}
	}
	return multiply(first, copies)
}

// multiply copies the file named 0 to the names from 1 up.
func multiply(first string, copies int) error {
	data, err := os.ReadFile(first)
	for i := 1; i < copies && err == nil; i++ {
		err = os.WriteFile(filepath.Join(filepath.Dir(first), strconv.Itoa(i)+filepath.Ext(first)), data, 0o644)
	}
	return err
}

func execute(cmd *exec.Cmd) (*os.ProcessState, error) {
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return cmd.ProcessState, nil
}

func (c *contestant) run(tmp string) error {
	cmd := exec.Command(c.command[0], c.command[1:]...)
	cmd.Env = append(os.Environ(), "TMPDIR="+tmp, "GOTMPDIR="+tmp)
	start := time.Now()
	state, err := execute(cmd)
	if err != nil {
		return err
	}
	n, peak := time.Duration(c.copies), state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10 // there it is in KiB
	}
	c.samples = append(c.samples, sample{time.Since(start) / n, (state.UserTime() + state.SystemTime()) / n, peak})
	return nil
}

func (c *contestant) median() sample {
	slices.SortFunc(c.samples, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	return c.samples[len(c.samples)/2]
}

func report(s settings, contestants []*contestant) error {
	fmt.Printf("%s/%s, %s, %d jobs, median of %d rounds\n\n", runtime.GOOS, runtime.GOARCH, runtime.Version(), s.jobs, s.rounds)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	floor, last := contestants[0].median(), contestants[len(contestants)-1]
	fmt.Fprintf(table, "\tbatch\twall ms\tCPU ms\tpeak MB\t× floor\t× faster than %s\t\n", last.name)
	for _, c := range contestants {
		m := c.median()
		fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f\t%d\t%.2f\t%.0f\t\n", c.name, c.copies, m.wall.Seconds()*1e3, m.cpu.Seconds()*1e3, m.peak/1e6,
			float64(m.wall)/float64(floor.wall), float64(last.median().wall)/float64(m.wall))
	}
	return table.Flush()
}
