#include "analysis/study/traces/kernel_tally.hpp"

#include <algorithm>
#include <utility>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

enum class Spelling { bare, demangled, mangled };

/// An `extern "C"` kernel is bare in any trace, so the fullest name speaks for all.
Spelling spelling_in(const Trace& trace) {
  Spelling fullest = Spelling::bare;
  for (const LinkedTimeline& process : trace.processes()) {
    for (const Operation& operation : process.timeline.operations) {
      const std::string& name = process.timeline.names[operation.name];
      if (name.starts_with("_Z")) {
        return Spelling::mangled;
      }
      fullest = name.ends_with(')') ? Spelling::demangled : fullest;
    }
  }
  return fullest;
}

/// Finds the kernels that ran beside one of another stream. They come in the order of their starts.
class Company {
 public:
  explicit Company(bool knows_streams) : knows_streams_(knows_streams) {}

  void add(const Operation& kernel, KernelTally& tally) {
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
    KernelTally* tally = nullptr;
    bool has_company = false;

    void note_company() { tally->beside_others += std::exchange(has_company, true) ? 0 : 1; }
  };

  bool knows_streams_;
  std::vector<Running> running_;
};

void add_tallies(KernelTallies& tallies, const LinkedTimeline& process, const Likeness& likeness,
                 OperationKind kind) {
  const Timeline& timeline = process.timeline;
  const WorkSigner signer = likeness.signer_for(timeline);
  Company company(timeline.can_tell.streams);
  for (const Operation& operation : timeline.operations) {
    if (operation.kind == kind) {
      KernelTally& tally = tallies[signer.of(operation)];
      tally.example = &operation;
      tally.names = &timeline.names;
      tally.durations.push_back(static_cast<double>(operation.duration()));
      tally.total_ns += tally.durations.back();
      company.add(operation, tally);
    }
  }
  for (const HostCall& call : timeline.calls) {
    const Operations work = process.links.work_of(call);
    if (call.kind != CallKind::graph_launch && !work.empty() && work.front()->kind == kind) {
      tallies[signer.of(*work.front())].calls.add(static_cast<double>(call.duration()));
    }
  }
}

/// The share of `one`'s time that lies in kernels that `other` has too.
double time_in_common(const KernelTallies& one, const KernelTallies& other) {
  double apart = 0;
  for (const auto& [kernel, tally] : one) {
    apart += other.contains(kernel) ? 0 : tally.total_ns;
  }
  return 1 - apart / std::max(time_of(one), 1.0);
}

}  // namespace

std::string bare_kernel_name(const std::string& symbol) {
  std::string outside;
  int depth = 0;
  for (const char letter : kernel_name(symbol)) {
    depth += letter == '<' || letter == '(' || letter == '[' ? 1 : 0;
    if (depth == 0) {
      outside += letter;
    }
    depth -= depth > 0 && (letter == '>' || letter == ')' || letter == ']') ? 1 : 0;
  }
  outside.erase(outside.find_last_not_of(" .") + 1);
  return outside.substr(outside.find_last_of(" :") + 1);
}

WorkSigner Likeness::signer_for(const Timeline& timeline) const {
  const auto sign_name = [&](NameId name) {
    const std::string& symbol = timeline.names[name];
    return Signature{std::hash<std::string>{}(whole_names ? symbol : bare_kernel_name(symbol))};
  };
  return {timeline, sign_name, amounts};
}

Likeness likeness_of(const Trace& one, const Trace& other) {
  // Demanglers do not agree on how to write template arguments.
  const Spelling spelling = spelling_in(one);
  const bool is_one_tool = one.source().format == other.source().format &&
                           one.source().tool_version == other.source().tool_version;
  const auto tells_amounts = [](const Trace& trace) {
    return trace.can_tell(&Abilities::launch_shapes);
  };
  return {spelling == spelling_in(other) && (spelling == Spelling::mangled || is_one_tool),
          tells_amounts(one) && tells_amounts(other)};
}

Place KernelTally::place() const {
  const bool is_kernel = example->kind == OperationKind::kernel;
  return {.kernel = kernel_name((*names)[example->name]),
          .shape = is_kernel ? shape_text(example->amount) : ""};
}

KernelTallies tally_kernels(const Trace& trace, const Likeness& likeness) {
  KernelTallies tallies;
  for (const OperationKind kind : {OperationKind::kernel, OperationKind::copy}) {
    for (const LinkedTimeline& process : trace.processes()) {
      add_tallies(tallies, process, likeness, kind);
    }
    if (!tallies.empty()) {
      break;
    }
  }
  return tallies;
}

double count_of(const KernelTallies& tallies) {
  double count = 0;
  for (const auto& [kernel, tally] : tallies) {
    count += tally.count();
  }
  return count;
}

double time_of(const KernelTallies& tallies) {
  double time = 0;
  for (const auto& [kernel, tally] : tallies) {
    time += tally.total_ns;
  }
  return time;
}

double similarity_of(const KernelTallies& one, const KernelTallies& other) {
  const double in_one = count_of(one);
  const double in_other = count_of(other);
  double shared = 0;
  for (const auto& [kernel, tally] : one) {
    if (const auto same = other.find(kernel); same != other.end()) {
      shared += std::min(tally.count() / in_one, same->second.count() / in_other);
    }
  }
  return std::min({shared, time_in_common(one, other), time_in_common(other, one)});
}

}  // namespace cuperturb
