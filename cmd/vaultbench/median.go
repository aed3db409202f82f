package main

import (
	"slices"
	"time"
)

// median times work in milliseconds. The steps before each run are not timed.
func median(work func() error, before ...func() error) (float64, error) {
	return medianOf(1, func() (time.Duration, error) { return timeOf(work, before...) })
}

// medianOf takes from 5 to 200 samples, as fit in two seconds, or so many times that.
func medianOf(scale int, sample func() (time.Duration, error)) (float64, error) {
	var times []time.Duration
	for first := time.Now(); len(times) < 5 || len(times) < scale*200 && time.Since(first) < time.Duration(scale)*2*time.Second; {
		took, err := sample()
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	return middle(times), nil
}

func timeOf(work func() error, before ...func() error) (time.Duration, error) {
	for _, step := range before {
		if err := step(); err != nil {
			return 0, err
		}
	}
	began := time.Now()
	err := work()
	return time.Since(began), err
}

// middle gives the median in milliseconds.
func middle(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
