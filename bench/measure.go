//go:build unix

package main

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// timing is one run of a whole process. Times are in seconds.
type timing struct {
	wall, cpu float64
	reading   float64 // by a peer's own clock, without its start-up
	memory    int64   // peak resident bytes
}

// enoughSeconds ends the rounds of a slow program, whose time varies least.
const enoughSeconds = 2.5

// entrant is a program in a race, with its fastest run. One without a command sits out.
type entrant struct {
	command []string
	timing
	spent float64
	err   error
}

// race runs the programs in turn, so that a machine whose speed drifts slows them alike.
func race(ctx context.Context, rounds int, entrants []entrant) {
	for round := range rounds {
		for i := range entrants {
			e := &entrants[i]
			hasRunEnough := round > 1 && e.spent >= enoughSeconds // the first run may find the file out of the page cache
			if e.command == nil || e.err != nil || hasRunEnough {
				continue
			}
			var t timing
			t, e.err = measure(ctx, e.command)
			if e.spent += t.wall; round == 0 || t.wall < e.wall {
				e.timing = t
			}
		}
	}
}

// ownClock matches DuckDB's timer, which the pyarrow script imitates.
var ownClock = regexp.MustCompile(`Run Time \(s\): real ([0-9.]+)`)

func measure(ctx context.Context, command []string) (timing, error) {
	start := time.Now()
	process, output, err := execute(ctx, command...)
	if err != nil {
		return timing{}, err
	}
	state := process.ProcessState
	t := timing{wall: time.Since(start).Seconds(), cpu: (state.UserTime() + state.SystemTime()).Seconds()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		if t.memory = usage.Maxrss; runtime.GOOS != "darwin" {
			t.memory *= 1024
		}
	}
	if match := ownClock.FindSubmatch(output); match != nil {
		t.reading, err = strconv.ParseFloat(string(match[1]), 64)
	}
	return t, err
}

func execute(ctx context.Context, command ...string) (*exec.Cmd, []byte, error) {
	var problems strings.Builder
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Stderr = &problems
	output, err := process.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(problems.String()), "\n")
		return nil, nil, fmt.Errorf("%s: %w: %s", command[0], err, lines[len(lines)-1])
	}
	return process, output, nil
}
