#pragma once

// When a comparison stops measuring, and the numbers that decide it.
//
// A burst is some calls that are timed together. A round is one burst of each subject. The rounds
// of one set of fresh processes give one sample. So there are three questions: when a burst ends,
// when the rounds end, and when there are enough samples. docs/gate-method.md gives the reasons.

#include <cstddef>
#include <cstdint>

namespace clgauge::comparison::stopping_rule {

// ---- When a burst ends

/// Shorter than the swings of a shared machine, so that all subjects of a round meet the same load.
inline constexpr double burst_seconds = 0.002;
inline constexpr std::uint64_t max_burst_calls = 1'000'000;

// ---- When the gate's rounds end: `rounds_are_enough` in rounds.cpp

/// They end after this time, or after this share of the row's set-up time if that is more: the
/// dearer a further pair of processes would be, the more it pays to make this pair precise.
inline constexpr double usual_round_seconds = 0.4;
inline constexpr double round_time_per_set_up_time = 0.7;

/// More rounds cannot remove the noise that belongs to a process. That takes further processes.
inline constexpr std::size_t max_rounds = 100;

/// They end early if the sides agree. The difference and its standard error must then be within
/// these shares of the threshold.
inline constexpr double agreeing_difference = 0.5;
inline constexpr double agreeing_error = 0.25;

/// Fewer rounds say little about their own scatter, unless they have taken `long_rounds_seconds`.
inline constexpr std::size_t least_short_rounds = 6;
inline constexpr std::size_t least_long_rounds = 2;
inline constexpr double long_rounds_seconds = 0.1;

// ---- When a row of the gate has enough pairs: `need_for_pairs` in perf/gate/verdicts/verdict.cpp
//
// It has once it is shown to be slower or faster at --confidence. It also has once an interval of
// `own_confidence` lies below the threshold, and a doubling is ruled out, unless it looks
// faster, which is worth confirming. A row that has failed or is not comparable needs no more.

/// No row gets a verdict from fewer.
inline constexpr std::size_t screening_pairs = 2;

inline constexpr double own_confidence = 0.95;

/// The slowdown that no gate may miss, and the two-sided error rate of the interval that rules it
/// out. So it is missed once in a thousand times at most.
inline constexpr double doubling = 1.0;
inline constexpr double doubling_error_rate = 0.002;

// ---- When the gate runs out of time: perf/gate/live/time_plan.cpp

/// Without --time_limit, the limit is soft, and the larger of these.
inline constexpr double default_seconds_per_row = 1;
inline constexpr double least_default_seconds = 60;

/// About what it takes to confirm a slowdown. If the time left would not give each open row that
/// many more pairs, the rows that look slower get it first.
inline constexpr double confirming_pairs = 8;

/// Ends a soft time limit for a row that no number of pairs would settle.
inline constexpr std::size_t max_pairs_past_limit = 100;

/// Under a hard limit, the screening's rounds may take this share of the time. The rest is for
/// setting up, checking, and confirming suspects.
inline constexpr double screening_share = 0.25;

// ---- When the tuner's finals end: `run_finals` in perf/tune/run/finals.cpp, which
// asks `is_settled` in ranking.cpp. Their rounds have a fixed count, and `hold_contest` in
// perf/tune/main.cpp sets their deadline.

/// They end once no rival can be faster than the winner by this fraction, or time is up.
inline constexpr double difference_that_matters = 0.02;

/// Processes come in groups of this many, since fewer give no useful interval. The first group runs
/// even past the time limit.
inline constexpr std::size_t processes_in_group = 3;
inline constexpr std::size_t max_groups = 4;

/// Of the first group. Each later one gets twice as many, since a noisy machine needs many.
inline constexpr std::size_t first_rounds = 10;

/// The search leaves the finals this share of a problem's time, and their rounds take this share of
/// that. The rest is for starting, building and checking.
inline constexpr double finals_share = 0.3;
inline constexpr double rounds_share = 0.6;

/// What the finals may take after a short search, if the time limit allows or is soft.
inline constexpr double ample_finals_seconds = 30;

}  // namespace clgauge::comparison::stopping_rule
