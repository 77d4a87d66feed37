#include "tests/correction/score/cells.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "analysis/measure/correction/correction.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;

struct PrintedPhase {
  double span = 0;
  double kernel_time = 0;
  double busy_time = 0;
  double repeats = 0;
};
using Printed = std::vector<PrintedPhase>;

Printed printed_by(const fs::path& run, const std::string& part) {
  Printed phases;
  std::istringstream lines(read_file(run / stdout_file_name));
  std::string current = part;
  for (std::string name, rest; std::getline(std::getline(lines, name, ':') >> std::ws, rest);) {
    current = name == "workload" ? rest : current;
    if (current == part && name.ends_with(".span")) {
      phases.emplace_back();
    }
    for (const auto& [ending, figure] : {std::pair(".span", &PrintedPhase::span),
                                         {".kernel_time", &PrintedPhase::kernel_time},
                                         {".busy_time", &PrintedPhase::busy_time},
                                         {".repeats", &PrintedPhase::repeats}}) {
      if (current == part && !phases.empty() && name.ends_with(ending)) {
        phases.back().*figure = std::stod(rest) * (rest.ends_with(" ms") ? 1e6 : 1);
      }
    }
  }
  return phases;
}

/// The oldest recordings do not print it. Their phases are equally long.
std::ptrdiff_t repeats_of(const PrintedPhase& phase, const Printed& phases, std::ptrdiff_t bursts) {
  return phase.repeats > 0 ? std::lround(phase.repeats) : bursts / std::ssize(phases);
}

/// From one wait for the device to the next. The recordings have no ranges, so bursts are counted
/// from the end. That is off by one or two where a workload warms up between its phases.
std::vector<Window> timed_bursts(const Timeline& host, const Printed& phases) {
  std::vector<Window> bursts;
  Nanoseconds begin = 0;
  bool has_work = false;
  bool copies = false;
  for (const HostCall& call : host.calls) {
    if (is_made_submit(call) && !is_wait(call)) {
      const std::string name = bare_kernel_name(host.names[call.kernel]);
      // block-sweep checks its copies with the kernel that warp-read times.
      copies |= name == "copy_floats";
      has_work = name != "measure_clock_step" && name != "write_pattern" &&
                 !(copies && name == "read_pattern");
    } else if (call.kind == CallKind::context_wait && is_programs_own(call)) {
      if (std::exchange(has_work, false)) {
        bursts.push_back({begin, call.end});
      }
      begin = call.end;
    }
  }
  std::ptrdiff_t timed = 0;
  for (const PrintedPhase& phase : phases) {
    timed += repeats_of(phase, phases, std::ssize(bursts) - 1);
  }
  if (timed > std::ssize(bursts)) {
    throw std::runtime_error("a workload has fewer bursts than it printed");
  }
  return {bursts.end() - timed, bursts.end()};
}

/// Sums over the phases of what a workload prints for one burst.
struct BurstFigures {
  double span = 0;
  double kernel_time = 0;
  double busy = 0;

  [[nodiscard]] Misses against(const BurstFigures& truth) const {
    const auto off = [](double own, double real) { return real > 0 ? own / real - 1 : 0; };
    return {off(span, truth.span), off(kernel_time / busy, truth.kernel_time / truth.busy),
            off(busy / span, truth.busy / truth.span), off(kernel_time, truth.kernel_time)};
  }
};

/// A burst lasts until its last work has ended, not until its wait returned:
/// that would be the measurement that the replay is to predict.
BurstFigures figures_of(const Trace& trace, Window range, const CorrectedClock* clock) {
  const std::vector<HostCall>& calls = trace.host().calls;
  Window span = clock != nullptr ? clock->on_host(range) : range;
  span.end = span.begin;
  std::vector<Window> kernels;
  BurstFigures figures;
  for (auto call = std::ranges::lower_bound(calls, range.begin, {}, &HostCall::begin);
       call != calls.end() && call->begin < range.end; ++call) {
    for (const Operation* work : trace.work_of(*call)) {
      Window ran{work->start, work->end};
      if (clock != nullptr) {
        ran = clock->on_stream(work->stream, ran);
      }
      span.end = std::max(span.end, ran.end);
      if (work->kind == OperationKind::kernel || work->kind == OperationKind::graph) {
        kernels.push_back(ran);
        figures.kernel_time += static_cast<double>(ran.length());
      }
    }
  }
  figures.span = static_cast<double>(span.length());
  figures.busy = static_cast<double>(TimeSet(kernels).length());
  return figures;
}

BurstFigures figures_of(const Trace& trace, const Printed& printed, const CorrectedClock* clock) {
  const std::vector<Window> all = timed_bursts(trace.host(), printed);
  auto next = all.begin();
  BurstFigures sum;
  for (const PrintedPhase& phase : printed) {
    std::vector<double> spans;
    const std::ptrdiff_t repeats = repeats_of(phase, printed, std::ssize(all));
    while (std::ssize(spans) < repeats) {
      const BurstFigures burst = figures_of(trace, *next++, clock);
      const double weight = phase.busy_time > 0 ? 1 / static_cast<double>(repeats) : 0;
      spans.push_back(burst.span);
      sum.kernel_time += weight * burst.kernel_time;
      sum.busy += weight * burst.busy;
    }
    sum.span += median(spans);
  }
  return sum;
}

BurstFigures truth_in(const Printed& printed) {
  BurstFigures sum;
  for (const PrintedPhase& phase : printed) {
    sum = {sum.span + phase.span, sum.kernel_time + phase.kernel_time, sum.busy + phase.busy_time};
  }
  return sum;
}

struct StoredRun {
  fs::path folder;
  Run run = read_run(folder);

  [[nodiscard]] Run part(const std::string& name) const {
    const auto parts = read_named_windows(folder / parts_file_name);
    return parts.size() > 1 ? slice_of(run, parts.at(name)) : run;
  }
};

/// Absent if the profile is refused as other work.
std::optional<RebuiltCell> score_round(const StoredRun& profiled, const StoredRun& plain,
                                       const Experiment& plan, const std::string& part) {
  const Run own = profiled.part(part);
  const Run other = plain.part(part);
  const std::vector<WitnessedProcess> traced = witnessed_processes(find_program(own, plan.command));
  const Trace& trace = traced.at(0).trace;
  const Timeline& calls = busiest_process(find_program(other, plan.command))->timeline;
  if (trace.gpu() == nullptr) {
    return std::nullopt;
  }
  const Twins twins = find_twins(trace, calls);
  if (twins.difference) {
    return std::nullopt;
  }
  const Printed printed = printed_by(plain.folder, part);
  const Correction correction =
      correct_profile(trace, calls, twins, timed_bursts(calls, printed).at(0).begin,
                      driver_settings_in(plan.setting));
  return RebuiltCell{
      .workload = part,
      .profiler = "",
      .profiled = figures_of(trace, printed, nullptr).against(truth_in(printed)),
      .rebuilt = figures_of(trace, printed, &correction.clock).against(truth_in(printed)),
      .wait_error = correction.errors.share().value_or(1),
      .is_trusted = correction.is_trusted(),
      .has_whole_graphs = correction.limits.whole_graphs > 0,
      .has_short_kernels = correction.limits.has_short_kernels()};
}

Misses median_misses(const std::vector<RebuiltCell>& rounds, Misses RebuiltCell::*which) {
  const auto of = [&](double Misses::*figure) {
    return median_of(rounds, [=](const RebuiltCell& round) { return round.*which.*figure; });
  };
  return {of(&Misses::span), of(&Misses::at_once), of(&Misses::busy), of(&Misses::kernel_time)};
}

std::vector<StoredRun> runs_in(const fs::path& experiment, const Experiment& plan, const Arm& arm) {
  constexpr std::size_t most = 5;
  std::vector<StoredRun> runs;
  for (const RunEntry& entry : plan.runs) {
    if (entry.arm == arm && runs.size() < most) {
      runs.push_back({run_folder(experiment, entry)});
    }
  }
  return runs;
}

}  // namespace

Grade RebuiltCell::grade() const {
  if (!is_paired || !is_trusted) {
    return is_paired ? Grade::refused : Grade::other_work;
  }
  const bool misses_span = std::abs(rebuilt.span) > 0.03;
  const bool misses_at_once = std::abs(rebuilt.at_once) > 0.05;
  const bool misses_busy = std::abs(rebuilt.busy) > 0.05;
  // Short kernels excuse only too much, and so do the gaps inside a graph.
  const bool excuses_at_once = has_whole_graphs || (has_short_kernels && rebuilt.at_once > 0);
  const bool excuses_busy = (has_whole_graphs || has_short_kernels) && rebuilt.busy > 0;
  // A larger error on the waits is stated, and the span is claimed to no less.
  if (std::abs(rebuilt.span) > std::max(0.03, wait_error) || (misses_at_once && !excuses_at_once) ||
      (misses_busy && !excuses_busy)) {
    return Grade::off_target;
  }
  return misses_span || misses_at_once || misses_busy ? Grade::unclaimed : Grade::on_target;
}

std::vector<RebuiltCell> rebuilt_cells(const fs::path& experiment) {
  const Experiment plan = read_experiment(experiment);
  const std::vector<StoredRun> plain = runs_in(experiment, plan, {});
  // A suite keeps nothing of nsys's profiles, so those are of `run`, which knows of no parts.
  const bool names_parts = base_name(plan.command.front()) == "workloads";
  const auto parts = !plan.parts.empty() ? plan.parts
                     : names_parts       ? std::vector(plan.command.begin() + 1, plan.command.end())
                                         : std::vector{base_name(plan.command.front())};
  std::vector<RebuiltCell> cells;
  for (std::size_t profiler = 0; profiler < plan.profilers.size(); ++profiler) {
    if (const std::string& mode = plan.profilers[profiler].recorder_mode;
        mode.empty() ? !plan.parts.empty() || !plan.profilers[profiler].name.starts_with("nsys")
                     : mode == "idle") {
      continue;
    }
    const std::vector<StoredRun> profiled = runs_in(experiment, plan, {Role::profiled, profiler});
    for (const std::string& part : parts) {
      if (truth_in(printed_by(plain.at(0).folder, part)).busy == 0) {
        continue;
      }
      std::vector<RebuiltCell> rounds;
      const std::size_t count = std::min(plain.size(), profiled.size());
      for (std::size_t round = 0; round < count; ++round) {
        if (auto scored = score_round(profiled[round], plain[round], plan, part)) {
          rounds.push_back(std::move(*scored));
        }
      }
      const auto mostly = [&rounds](bool RebuiltCell::*said) {
        return 2 * std::ranges::count(rounds, true, said) > std::ssize(rounds);
      };
      cells.push_back({part, plan.profilers[profiler].name, rounds.size() == count,
                       median_misses(rounds, &RebuiltCell::profiled),
                       median_misses(rounds, &RebuiltCell::rebuilt),
                       median_of(rounds, [](auto& round) { return round.wait_error; }),
                       mostly(&RebuiltCell::is_trusted), mostly(&RebuiltCell::has_whole_graphs),
                       mostly(&RebuiltCell::has_short_kernels)});
    }
  }
  return cells;
}

}  // namespace cuperturb::testing
