#include "analysis/measure/bursts.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "analysis/measure/burst_builder.hpp"
#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

// A program with several GPUs waits for each in turn, and all those waits close one burst.
constexpr Nanoseconds gap_between_joint_waits = 20 * microsecond;

class BurstFinder {
 public:
  explicit BurstFinder(const NameTable& names) : names_(names) {}

  void add(const HostCall& call) {
    if (is_submit(call)) {
      next_free_ = nullptr;
      builder_.add_submit(identify(call));
    }
    outstanding_.apply(call);
    if (builder_.is_open()) {
      continue_burst(call);
    } else if (is_wait(call) && !bursts_.empty() &&
               call.begin - bursts_.back().end < gap_between_joint_waits) {
      bursts_.back().end = std::max(bursts_.back().end, call.end);
    }
  }

  std::vector<Burst> finish() && {
    if (builder_.is_open()) {
      Burst& last = bursts_.emplace_back(builder_.close());
      // Freeing memory waits for the device, and some programs rely on that for their last work.
      if (next_free_ != nullptr && builder_.has_submits_since_a_wait()) {
        last.end = std::max(last.end, next_free_->end);
        last.waited_for = true;
      }
    }
    return std::move(bursts_);
  }

 private:
  Submit identify(const HostCall& call) {
    Submit submit{.call = &call};
    boost::hash_combine(submit.work, call.kind);
    boost::hash_combine(submit.work, call.amount);
    if (!submit.is_launch()) {
      boost::hash_combine(submit.work, names_[call.api]);
      return submit;
    }
    const auto [ordinal, is_new] = launched_.of(call.subject);
    submit.first_use = is_new;
    boost::hash_combine(submit.work, call.kernel != 0 ? hash_of_name(call.kernel) : ordinal);
    return submit;
  }

  /// Kept, because a kernel's name can run to kilobytes.
  std::size_t hash_of_name(NameId name) {
    if (name >= name_hashes_.size()) {
      name_hashes_.resize(name + std::size_t{1});
    }
    std::size_t& hash = name_hashes_[name];
    if (hash == 0) {
      hash = std::hash<std::string>{}(names_[name]);
    }
    return hash;
  }

  void continue_burst(const HostCall& call) {
    builder_.add_call(call);
    if (next_free_ == nullptr && call.kind == CallKind::release &&
        !names_[call.api].starts_with("cuMemFreeAsync") &&
        names_[call.api].starts_with("cuMemFree")) {
      next_free_ = &call;
    }
    if (is_wait(call) && outstanding_.empty()) {
      bursts_.emplace_back(builder_.close()).waited_for = true;
    }
  }

  const NameTable& names_;
  std::vector<std::size_t> name_hashes_;
  std::vector<Burst> bursts_;
  BurstBuilder builder_;
  const HostCall* next_free_ = nullptr;  // after the last submit
  OutstandingWork outstanding_;
  Ordinals launched_;
};

}  // namespace

bool is_programs_own(const HostCall& call) {
  return !call.has(format::call_failed) && !call.has(format::call_captured) &&
         !call.has(format::call_nested) && !call.has(format::call_by_tool);
}

std::vector<Burst> find_bursts(const Timeline& timeline) {
  BurstFinder finder(timeline.names);
  for (const HostCall& call : timeline.calls) {
    if (is_programs_own(call) && call.returned) {
      finder.add(call);
    }
  }
  return std::move(finder).finish();
}

}  // namespace cuperturb
