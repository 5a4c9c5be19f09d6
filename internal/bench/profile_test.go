package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/target/embedded"
)

// BenchmarkScenario is the batch in process, for -cpuprofile and -memprofile.
func BenchmarkScenario(b *testing.B) {
	for _, profile := range engine.ProfileNames() {
		b.Run(profile, func(b *testing.B) {
			dir := b.TempDir()
			first := filepath.Join(dir, suite.ScriptsDir, "0"+suite.Ext)
			if err := errors.Join(os.Mkdir(filepath.Dir(first), 0o755), os.WriteFile(first, archive, 0o644)); err != nil {
				b.Fatal(err)
			}
			file := suite.Locate(first)
			runBatch(b, profile, file, 1, true)
			b.ReportAllocs()
			b.ResetTimer()
			if summary := runBatch(b, profile, file, b.N, false); summary.Passed != b.N {
				b.Fatalf("%+v", summary)
			}
		})
	}
}

func runBatch(b *testing.B, profile string, file suite.File, copies int, update bool) suite.Summary {
	target, err := embedded.New(profile)
	if err != nil {
		b.Fatal(err)
	}
	runner, err := suite.NewRunner(suite.Options{Target: target, Update: update})
	if err != nil {
		b.Fatal(err)
	}
	var batch suite.Selection
	for range copies {
		batch.Files = append(batch.Files, file)
	}
	return runner.Run(b.Context(), batch, func([]suite.Result) {})
}
