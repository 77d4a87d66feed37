#include "analysis/measure/kernel_mix.hpp"

#include <algorithm>
#include <utility>

#include "analysis/model/quantile.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

enum class Spelling { bare, demangled, mangled };

/// An `extern "C"` kernel is bare in any trace, so the fullest name speaks for all.
Spelling spelling_in(const Profile& profile) {
  Spelling fullest = Spelling::bare;
  for (const ProfiledProcess& process : profile.processes()) {
    for (const Operation& operation : process.source.timeline.operations) {
      const std::string& name = process.source.timeline.names[operation.name];
      if (name.starts_with("_Z")) {
        return Spelling::mangled;
      }
      fullest = name.ends_with(')') ? Spelling::demangled : fullest;
    }
  }
  return fullest;
}

struct KernelRuns {
  KernelTimes times;
  std::vector<double> durations;
  double beside_others = 0;  ///< How many ran together with a kernel of another stream.
};

/// Finds the kernels that ran beside one of another stream. They come in the order of their starts.
class Company {
 public:
  explicit Company(bool knows_streams) : knows_streams_(knows_streams) {}

  void add(const Operation& kernel, KernelRuns& tally) {
    std::erase_if(running_, [&kernel](auto& other) { return other.kernel->end <= kernel.start; });
    Running added{&kernel, &tally};
    for (Running& other : running_) {
      if (other.kernel->device == kernel.device &&
          (!knows_streams_ || other.kernel->stream != kernel.stream)) {
        other.note_company();
        added.note_company();
      }
    }
    // No GPU runs more, so only a damaged trace could make this list long.
    constexpr std::size_t most_at_once = 1024;
    if (running_.size() < most_at_once) {
      running_.push_back(added);
    }
  }

 private:
  struct Running {
    const Operation* kernel = nullptr;
    KernelRuns* tally = nullptr;
    bool has_company = false;

    void note_company() { tally->beside_others += std::exchange(has_company, true) ? 0 : 1; }
  };

  bool knows_streams_;
  std::vector<Running> running_;
};

void add_runs(std::map<Signature, KernelRuns>& runs, const Trace& trace, Naming naming,
              OperationKind kind) {
  const Timeline& timeline = *trace.gpu();
  WorkSigner signer(trace, naming);
  naming.amounts = false;
  WorkSigner by_name(trace, naming);
  Company company(timeline.can_tell.streams);
  for (const Operation& work : timeline.operations) {
    if (work.kind != kind) {
      continue;
    }
    KernelRuns& own = runs[signer.of(work)];
    if (own.durations.empty()) {
      const bool is_kernel = kind == OperationKind::kernel;
      own.times.name = by_name.of(work);
      own.times.place = {kernel_name(timeline.names[work.name]),
                         is_kernel ? shape_text(work.amount) : ""};
      own.times.is_kernel = is_kernel;
      own.times.runs_alone = is_kernel && !work.communicates;
    }
    own.times.on_gpu.add(own.durations.emplace_back(work.duration()));
    company.add(work, own);
  }
  for (const HostCall& call : trace.host().calls) {
    const Operations work = trace.work_of(call);
    if (call.kind != CallKind::graph_launch && !work.empty() && work.front()->kind == kind) {
      runs[signer.of(*work.front())].times.calls.add(static_cast<double>(call.duration()));
    }
  }
}

}  // namespace

Naming naming_between(const Profile& one, const Profile& other) {
  // Demanglers do not agree on how to write template arguments.
  const Spelling spelling = spelling_in(one);
  const bool is_one_tool = one.source().format == other.source().format &&
                           one.source().tool_version == other.source().tool_version;
  return {.by_gpu_work = true,
          .whole_names =
              spelling == spelling_in(other) && (spelling == Spelling::mangled || is_one_tool),
          .amounts =
              one.can_tell(&Abilities::launch_shapes) && other.can_tell(&Abilities::launch_shapes)};
}

KernelMix kernel_mix_of(const Profile& profile, Naming naming) {
  std::map<Signature, KernelRuns> runs;
  for (const OperationKind kind : {OperationKind::kernel, OperationKind::copy}) {
    for (const ProfiledProcess& process : profile.processes()) {
      add_runs(runs, process.trace, naming, kind);
    }
    if (!runs.empty()) {
      break;
    }
  }
  KernelMix mix;
  for (auto& [signature, own] : runs) {
    own.times.median_ns = median(std::move(own.durations));
    own.times.runs_alone &= own.beside_others <= thresholds.seldom_company * own.times.on_gpu.count;
    mix.emplace_hint(mix.end(), signature, std::move(own.times));
  }
  return mix;
}

}  // namespace cuperturb
