#include "analysis/measure/traced_bursts.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "analysis/measure/burst_builder.hpp"
#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

// Thirty times what the driver queues, so that the backlog at a cut is a small part of a piece.
constexpr std::size_t longest_piece = 32768;
// A trace can stop before its last launches have run. That must not spoil all that came before.
constexpr std::size_t worth_keeping = 256;

class TracedBurstFinder {
 public:
  TracedBurstFinder(const WorkLinks& links, const WorkSigner& signer, FirstUses first_uses,
                    const std::function<void(const Burst&)>& visit)
      : links_(links),
        signer_(signer),
        first_uses_(first_uses),
        visit_(visit),
        orphans_(links.orphans()) {}

  void add(const HostCall& call) {
    if (is_submit(call)) {
      add_submit(call);
    }
    if (builder_.is_open()) {
      builder_.add_call(call);
      if (call.kind == CallKind::context_wait ||
          (is_wait(call) && work_end_ <= call.end + clock_slack)) {
        close();
      }
    }
  }

  void close() {
    if (!builder_.is_open()) {
      return;
    }
    Burst burst = builder_.close();
    burst.end = std::max(burst.end, work_end_);
    burst.waited_for = true;
    for (; !orphans_.empty() && orphans_.front()->start < burst.end;
         orphans_ = orphans_.subspan(1)) {
      const Operation& orphan = *orphans_.front();
      if (orphan.start < burst.begin || links_.predates_calls(orphan)) {
        backlog_end_ = std::max(backlog_end_, orphan.end);
      } else {
        burst.unlinked.push_back(&orphan);
      }
    }
    burst.backlog_end = backlog_end_;
    visit_(burst);
    backlog_end_ = std::max(backlog_end_, work_end_);
    lacks_work_ = false;
  }

 private:
  void add_submit(const HostCall& call) {
    const Operations work = links_.work_of(call);
    Submit submit{.call = &call, .operations = {work.begin(), work.end()}};
    const bool lacks_work = submit.is_launch() && work.empty();
    if (builder_.submits() >= (lacks_work && !lacks_work_ ? worth_keeping : longest_piece)) {
      close();
    }
    lacks_work_ |= lacks_work;
    // A graph is one piece of work, whether or not its nodes were traced.
    const bool is_graph = call.kind == CallKind::graph_launch;
    submit.work =
        work.empty() || is_graph ? static_cast<Signature>(call.kind) : signer_.of(*work.front());
    if (submit.is_launch() && first_uses_ == FirstUses::marked) {
      submit.first_use = launched_.of(is_graph ? ~call.subject : call.kernel).second;
    }
    for (const Operation* operation : work) {
      work_end_ = std::max(work_end_, operation->end);
    }
    builder_.add_submit(std::move(submit));
  }

  const WorkLinks& links_;
  const WorkSigner& signer_;
  FirstUses first_uses_;
  const std::function<void(const Burst&)>& visit_;
  Operations orphans_;  // those that are still to come
  BurstBuilder builder_;
  Ordinals launched_;
  Nanoseconds work_end_ = 0;
  Nanoseconds backlog_end_ = 0;
  bool lacks_work_ = false;
};

}  // namespace

WorkSigner::WorkSigner(const Timeline& timeline, const std::function<Signature(NameId)>& sign_name,
                       bool with_amounts)
    : with_amounts_(with_amounts) {
  for (const Operation& operation : timeline.operations) {
    if (operation.kind == OperationKind::kernel) {
      names_.resize(std::max<std::size_t>(names_.size(), operation.name + 1));
      std::optional<Signature>& name = names_[operation.name];
      name = name ? name : sign_name(operation.name);
    }
  }
}

Signature WorkSigner::of(const Operation& operation) const {
  Signature work = operation.kind == OperationKind::kernel ? *names_[operation.name] : 0;
  boost::hash_combine(work, operation.kind);
  boost::hash_combine(work, operation.direction);
  boost::hash_combine(work, with_amounts_ ? operation.amount : 0);
  return work;
}

void for_each_burst(const Timeline& timeline, const WorkLinks& links, const WorkSigner& signer,
                    FirstUses first_uses, const std::function<void(const Burst&)>& visit) {
  TracedBurstFinder finder(links, signer, first_uses, visit);
  for (const HostCall& call : timeline.calls) {
    if (is_programs_own(call) && call.returned) {
      finder.add(call);
    }
  }
  finder.close();
}

bool is_sound(const Burst& burst) {
  return std::all_of(burst.submits.begin(), burst.submits.end(), [](const Submit& submit) {
    return submit.operations.empty()
               ? !submit.is_launch()
               : submit.operations.front()->start >= submit.call->begin - clock_slack;
  });
}

}  // namespace cuperturb
