#include "analysis/checks/match/same_loop.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

double difference_in_size(const Steps& one, const Steps& other) {
  return std::abs(std::log(other.submits / one.submits));
}

std::vector<const Steps*> loops_like(const Steps& loop, const GpuWork& run) {
  std::vector<const Steps*> alike = loops_of_all_processes(run);
  std::erase_if(alike, [&loop](const Steps* other) {
    return other->stage != loop.stage ||
           difference_in_size(loop, *other) > std::log1p(thresholds.step_size_tolerance);
  });
  return alike;
}

}  // namespace

std::vector<const Steps*> loops_of_all_processes(const GpuWork& run) {
  const auto address = [](const Steps& loop) { return &loop; };
  std::vector<const Steps*> all = transformed(run.loops, address);
  append(all, transformed(run.side_loops, address));
  return all;
}

const Steps* same_loop_in(const GpuWork& run, const Steps& loop) {
  std::vector<const Steps*> alike = loops_like(loop, run);
  // A few calls can make another process the busiest.
  std::erase_if(alike, [&loop](const Steps* other) {
    return other->is_side_loop && other->content != loop.content;
  });
  const auto closest = std::ranges::min_element(alike, {}, [&loop](const Steps* other) {
    return std::tuple(other->content != loop.content, other->count != loop.count,
                      difference_in_size(loop, *other));
  });
  return closest == alike.end() ? nullptr : *closest;
}

bool has_unequal_twin(const Steps& loop, const GpuWork& own, double threshold) {
  return std::ranges::any_of(loops_like(loop, own), [&](const Steps* other) {
    return other->is_side_loop && other->content == loop.content &&
           std::abs(std::log(other->median_ns / loop.median_ns)) > std::log1p(threshold);
  });
}

const Steps* same_worker_in(const GpuWork& run, const Steps& loop, const GpuWork& own) {
  std::vector<const Steps*> theirs = loops_like(loop, run);
  std::vector<const Steps*> ours = loops_like(loop, own);
  const auto narrow_by = [&](auto trait) {
    const auto differs = [&](const Steps* other) { return other->*trait != loop.*trait; };
    if (std::ranges::count_if(theirs, differs) == std::ranges::count_if(ours, differs) &&
        !std::ranges::all_of(theirs, differs)) {
      std::erase_if(theirs, differs);
      std::erase_if(ours, differs);
    }
  };
  narrow_by(&Steps::content);
  narrow_by(&Steps::count);
  if (theirs.size() != ours.size()) {
    return nullptr;
  }
  std::ranges::stable_sort(theirs, {}, &Steps::median_ns);
  std::ranges::stable_sort(ours, {}, &Steps::median_ns);
  return theirs.at(std::ranges::find(ours, &loop) - ours.begin());
}

}  // namespace cuperturb
