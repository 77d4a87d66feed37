// Finds a program's loops from its submits alone.
//
// Whatever a thread submits once in each turn of a loop comes back at even distances, counted in
// that thread's submits. Each such landmark gives a cycle, and cycles nest: layer, step, epoch. The
// step is the outermost cycle that is not merely a group of smaller ones that stand by themselves
// (cycles.cpp). It is cut where the thread has waited, or else where the loop began
// (cycle_steps.cpp). Times decide only which loops matter and what is warm-up, so a profiler cannot
// move a cut.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/model/time.hpp"

namespace cuperturb {

struct SubmitMark {
  Nanoseconds time;
  /// A small dense id of a kernel's name without its launch shape, of an executable graph, or of a
  /// kind of copy or memset without its size.
  std::uint32_t work;
  std::uint32_t thread;
  /// The host waited for the GPU since the previous submit. Best told for each thread by itself:
  /// another thread's waits fall anywhere.
  bool follows_wait;
  bool is_launch = true;
};

/// Indices of submits. `past` is their number if nothing follows the step. Where no step begins at
/// `past`, the time up to it may include a pause that is not the loop's.
struct Step {
  std::size_t first, past;
};

struct Loop {
  std::vector<Step> steps;  ///< In order. What lies between two of them belongs to neither.
  std::size_t warm_up;      ///< So many leading steps have not settled.
};

/// Takes fewer than 2^32 submits in the order of time. Returns the loops that matter, the one with
/// the most time first. Only loops of different threads overlap.
std::vector<Loop> find_loops(std::span<const SubmitMark> submits);

}  // namespace cuperturb
