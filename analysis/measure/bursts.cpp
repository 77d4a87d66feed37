#include "analysis/measure/bursts.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <utility>

#include <bitset>
#include "analysis/measure/outstanding_work.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

// Thirty times what the driver queues, so that the backlog at a cut is a small part of a piece.
constexpr std::size_t longest_piece = 32768;
// A trace can stop before its last launches have run. That must not spoil all that came before.
constexpr std::size_t worth_keeping = 256;

/// Puts calls together into a burst. Where one ends is for the caller to say.
class BurstBuilder {
 public:
  /// Opens a burst if none is open. Sets the submit's `cost` and `unhindered`.
  void add_submit(Submit submit) {
    const HostCall& call = *submit.call;
    if (!is_open()) {
      burst_.begin = burst_.submitted = burst_.end = call.begin;
    }
    ThreadPart& thread = threads_[call.thread];
    submit.cost = call.end - (thread.last_return != 0 ? thread.last_return : call.begin);
    submit.unhindered = ++submits_since_wait_ <= thresholds.unhindered_submits;
    boost::hash_combine(thread.content, submit.work);
    boost::hash_combine(
        thread.content,
        thread.streams.try_emplace(stream_of(call), thread.streams.size()).first->second);

    burst_.submitted = std::max(burst_.submitted, is_wait(call) ? call.begin : call.end);
    burst_.end = std::max(burst_.end, call.end);
    burst_.records_events |= event_recorded_;
    burst_.submits.push_back(submit);
  }

  /// For every call while a burst is open, a submit's too.
  void add_call(const HostCall& call) {
    threads_[call.thread].last_return = call.end;
    event_recorded_ |= call.kind == CallKind::event_record;
    if (is_wait(call)) {
      submits_since_wait_ = 0;
      burst_.end = std::max(burst_.end, call.end);
    }
  }

  Burst close() {
    std::size_t feeding = 0;
    std::size_t streams = 0;
    for (const auto& [id, thread] : threads_) {
      // A sum, because threads interleave differently in every run.
      burst_.content += thread.content;
      feeding += thread.streams.empty() ? 0 : 1;
      streams += thread.streams.size();
    }
    burst_.has_a_thread_for_each_stream = feeding > 1 && streams == feeding;
    threads_.clear();
    event_recorded_ = false;
    Burst closed = std::exchange(burst_, {});
    // Programs repeat themselves.
    burst_.submits.reserve(closed.submits.size());
    return closed;
  }

  [[nodiscard]] std::size_t submits() const { return burst_.submits.size(); }
  [[nodiscard]] bool is_open() const { return submits() > 0; }
  [[nodiscard]] bool has_submits_since_a_wait() const { return submits_since_wait_ > 0; }

 private:
  struct ThreadPart {
    Signature content = 0;
    /// Handles differ from run to run; the order in which they first appear does not.
    std::unordered_map<std::uint64_t, std::size_t> streams;
    Nanoseconds last_return = 0;
  };

  Burst burst_;
  bool event_recorded_ = false;
  std::uint64_t submits_since_wait_ = 0;
  std::map<std::uint32_t, ThreadPart> threads_;
};

class BurstFinder {
 public:
  BurstFinder(const Trace& trace, Naming naming, const std::function<void(Burst&)>& visit)
      : trace_(trace), signer_(trace, naming), visit_(visit), orphans_(trace.orphans()) {}

  void add(const HostCall& call) {
    if (is_submit(call)) {
      add_submit(call);
    }
    if (trace_.is_witnessed()) {
      outstanding_.apply(call);
    }
    if (builder_.is_open()) {
      builder_.add_call(call);
      next_free_ = next_free_ == nullptr && frees_memory(call) ? &call : next_free_;
      if (is_wait(call) && leaves_nothing_outstanding(call)) {
        close(true);
      }
    } else if (closed_ && trace_.is_witnessed() && is_wait(call) &&
               call.begin - closed_->end < thresholds.joint_wait_gap) {
      closed_->end = std::max(closed_->end, call.end);
    }
  }

  void settle() {
    outstanding_.forget();
    if (trace_.is_witnessed() && builder_.is_open() && !builder_.has_submits_since_a_wait()) {
      close(true);
    }
  }

  void finish() {
    if (builder_.is_open()) {
      // Freeing memory waits for the device, and some programs rely on that for their last work.
      const bool is_freed = next_free_ != nullptr && builder_.has_submits_since_a_wait();
      close(is_freed || !trace_.is_witnessed());
      closed_->end = std::max(closed_->end, is_freed ? next_free_->end : 0);
    }
    hand_over();
  }

 private:
  void add_submit(const HostCall& call) {
    const Submit submit = signer_.identify(call);
    if (!trace_.is_witnessed()) {
      const bool lacks_work = submit.is_launch() && submit.operations.empty();
      if (builder_.submits() >= (lacks_work && !lacks_work_ ? worth_keeping : longest_piece)) {
        close(true);
      }
      lacks_work_ |= lacks_work;
      work_end_ = std::max(work_end_, submit.work_end());
      if (!submit.operations.empty()) {
        devices_.set(submit.operations.front()->device);
      }
    }
    hand_over();
    next_free_ = nullptr;
    builder_.add_submit(submit);
  }

  [[nodiscard]] bool leaves_nothing_outstanding(const HostCall& wait) const {
    return trace_.is_witnessed() ? outstanding_.empty()
                                 : (wait.kind == CallKind::context_wait && devices_.count() <= 1) ||
                                       work_end_ <= wait.end + thresholds.clock_slack;
  }

  [[nodiscard]] bool frees_memory(const HostCall& call) const {
    const std::string& name = trace_.host().names[call.api];
    return call.kind == CallKind::release && name.starts_with("cuMemFree") &&
           !name.starts_with("cuMemFreeAsync");
  }

  void close(bool waited_for) {
    closed_ = builder_.close();
    closed_->waited_for = waited_for;
    closed_->end = std::max(closed_->end, work_end_);
    closed_->backlog_end = std::exchange(backlog_end_, std::max(backlog_end_, work_end_));
    lacks_work_ = false;
    devices_.reset();
  }

  /// Not at once, since further waits can belong to the burst.
  void hand_over() {
    if (!closed_) {
      return;
    }
    for (; !orphans_.empty() && (orphans_.front()->start < closed_->end || !closed_->waited_for);
         orphans_ = orphans_.subspan(1)) {
      const Operation& orphan = *orphans_.front();
      if (orphan.start + orphan.duration() / 2 < closed_->begin || trace_.predates_calls(orphan)) {
        closed_->backlog_end = std::max(closed_->backlog_end, orphan.end);
      } else {
        closed_->unlinked.push_back(&orphan);
      }
    }
    backlog_end_ = std::max(backlog_end_, closed_->backlog_end);
    visit_(*closed_);
    closed_.reset();
  }

  const Trace& trace_;
  WorkSigner signer_;
  const std::function<void(Burst&)>& visit_;
  Operations orphans_;  // those that are still to come
  BurstBuilder builder_;
  std::optional<Burst> closed_;
  OutstandingWork outstanding_;
  const HostCall* next_free_ = nullptr;  // after the last submit
  Nanoseconds work_end_ = 0;             // only of a tracer
  Nanoseconds backlog_end_ = 0;
  bool lacks_work_ = false;
  std::bitset<256> devices_;  // of a tracer's open burst, whose waits do not name theirs
};

}  // namespace

std::size_t WorkSigner::place_in_function(const NameTable& names, const SourceLine& kernel) {
  if (lines_.empty()) {
    for (NameId name = 0; name < names.size(); ++name) {
      if (const auto source =
              source_line_in(naming_.whole_names ? names[name] : bare_kernel_name(names[name]))) {
        lines_[source->rest].insert(source->line);
      }
    }
  }
  const std::set<int>& lines = lines_[kernel.rest];
  return std::distance(lines.begin(), lines.find(kernel.line));
}

Signature WorkSigner::of_name(const NameTable& names, NameId name) {
  names_.resize(std::max<std::size_t>(names_.size(), name + std::size_t{1}));
  if (names_[name] == 0) {
    const std::string text = naming_.whole_names ? names[name] : bare_kernel_name(names[name]);
    const auto source = naming_.by_gpu_work ? source_line_in(text) : std::nullopt;
    names_[name] = std::hash<std::string>{}(source ? source->rest : text);
    if (source) {
      boost::hash_combine(names_[name], place_in_function(names, *source));
    }
  }
  return names_[name];
}

Signature WorkSigner::of(const Operation& operation) {
  Signature work =
      operation.kind == OperationKind::kernel ? of_name(trace_.gpu()->names, operation.name) : 0;
  boost::hash_combine(work, operation.kind);
  boost::hash_combine(work, operation.direction);
  boost::hash_combine(work, naming_.amounts ? operation.amount : 0);
  return work;
}

Submit WorkSigner::identify(const HostCall& call) {
  Submit submit{&call, trace_.work_of(call)};
  const bool is_graph = call.kind == CallKind::graph_launch;
  std::size_t ordinal = 0;
  if (submit.is_launch()) {
    const bool has_handle = trace_.is_witnessed() || is_graph;
    const auto [entry, is_new] =
        launched_.try_emplace(has_handle ? ~call.subject : call.kernel, launched_.size());
    ordinal = entry->second;
    submit.first_use = is_new && naming_.marks_first_uses;
  }
  if (naming_.by_gpu_work) {
    // A graph is one piece of work, whether or not its nodes were traced.
    submit.work = submit.operations.empty() || is_graph ? static_cast<Signature>(call.kind)
                                                        : of(*submit.operations.front());
    return submit;
  }
  const NameTable& names = trace_.host().names;
  boost::hash_combine(submit.work, call.kind);
  boost::hash_combine(submit.work, call.amount);
  if (submit.is_launch()) {
    boost::hash_combine(submit.work, call.kernel != 0 ? of_name(names, call.kernel) : ordinal);
  } else {
    boost::hash_combine(submit.work, names[call.api]);
  }
  return submit;
}

void for_each_burst(const Trace& trace, Naming naming, const std::function<void(Burst&)>& visit,
                    Nanoseconds settled_at) {
  BurstFinder finder(trace, naming, visit);
  for (const HostCall& call : trace.host().calls) {
    if (settled_at > 0 && call.begin == settled_at) {
      finder.settle();
    }
    if (is_programs_own(call) && call.returned) {
      finder.add(call);
    }
  }
  finder.finish();
}

std::vector<Burst> find_bursts(const Trace& trace, Naming naming, Nanoseconds settled_at) {
  std::vector<Burst> bursts;
  for_each_burst(
      trace, naming, [&bursts](Burst& burst) { bursts.push_back(std::move(burst)); }, settled_at);
  return bursts;
}

bool drop_submits_before(Burst& burst, Nanoseconds time) {
  const auto kept = std::ranges::partition_point(
      burst.submits, [time](const Submit& submit) { return submit.call->begin < time; });
  if (kept == burst.submits.end()) {
    return false;
  }
  for (auto dropped = burst.submits.begin(); dropped != kept; ++dropped) {
    burst.backlog_end = std::max(burst.backlog_end, dropped->work_end());
  }
  burst.begin = kept->call->begin;
  burst.submits.erase(burst.submits.begin(), kept);
  return true;
}

bool is_sound(const Burst& burst) {
  return std::ranges::all_of(burst.submits, [](const Submit& submit) {
    return submit.operations.empty()
               ? !submit.is_launch()
               : submit.operations.front()->start >= submit.call->begin - thresholds.clock_slack;
  });
}

}  // namespace cuperturb
