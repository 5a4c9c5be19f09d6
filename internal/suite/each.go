package suite

import (
	"context"
	"iter"
	"sync"

	"github.com/skillsim/skillsim/internal/scenario"
)

// Scenarios are parsed a chunk at a time: many, to spread testscript's fixed
// cost, and not all, to bound memory.
const (
	chunkFiles = 128
	chunkBytes = 1 << 20
	maxWaiting = 256 // finished results held back by a slow scenario before them
)

// Each calls work for every file, jobs at a time, and hands the results to emit
// in the files' order, on the caller's goroutine. Once ctx is done it starts no
// more, and still emits the results of those that it started.
func Each[T any](ctx context.Context, files []File, jobs int, work func(File, scenario.Parsed) T, emit func(T)) {
	type job struct {
		file   File
		parsed scenario.Parsed
		result chan T
	}
	todo := make(chan job)
	inOrder := make(chan chan T, jobs+maxWaiting)
	var running sync.WaitGroup
	for range jobs {
		running.Go(func() {
			for j := range todo {
				if ctx.Err() == nil {
					j.result <- work(j.file, j.parsed)
				}
				close(j.result)
			}
		})
	}
	running.Go(func() {
		defer close(todo)
		defer close(inOrder)
		for file, parsed := range load(files) {
			if ctx.Err() != nil {
				return
			}
			j := job{file, parsed, make(chan T, 1)}
			inOrder <- j.result
			todo <- j
		}
	})
	for pending := range inOrder {
		if result, ok := <-pending; ok {
			emit(result)
		}
	}
	running.Wait()
}

// load reads and parses the files.
func load(files []File) iter.Seq2[File, scenario.Parsed] {
	return func(yield func(File, scenario.Parsed) bool) {
		for len(files) > 0 {
			inputs, errs := readChunk(files)
			for i, parsed := range scenario.ParseAll(inputs) {
				if errs[i] != nil {
					parsed = scenario.Parsed{Err: errs[i]}
				}
				if !yield(files[i], parsed) {
					return
				}
			}
			files = files[len(inputs):]
		}
	}
}

func readChunk(files []File) (inputs []scenario.Input, errs []error) {
	size := 0
	for _, file := range files {
		data, err := scenario.ReadFile(file.Path)
		inputs, errs = append(inputs, scenario.Input{Path: file.Path, Data: data}), append(errs, err)
		if size += len(data); size >= chunkBytes || len(inputs) == chunkFiles {
			break
		}
	}
	return inputs, errs
}
