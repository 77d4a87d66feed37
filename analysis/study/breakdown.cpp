#include "analysis/study/breakdown.hpp"

#include <algorithm>

#include <cctype>
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/study/secrets.hpp"

namespace cuperturb {
namespace {

constexpr const char* burst_metric = "burst";

std::optional<double> mean_in(const GpuWork& work, const Subject& subject,
                              Total SubjectTotals::*part) {
  const auto totals = work.totals.find(subject);
  return totals == work.totals.end() || (totals->second.*part).count == 0
             ? std::nullopt
             : std::optional((totals->second.*part).mean_ns());
}

/// Ranges are taken from `traced`, since not every run shows them. The n-th burst of a kind is the
/// same one in every run that has as many of them; absent if `work` has not.
std::optional<double> mean_burst_in(const GpuWork& work, const GpuWork& traced,
                                    const Subject& subject) {
  if (subject.scope != Scope::range) {
    return std::nullopt;
  }
  Total total;
  for (const auto& [key, group] : traced.bursts) {
    const auto indices = group.in_range.find(subject.name);
    if (indices == group.in_range.end()) {
      continue;
    }
    const auto same = work.bursts.find(key);
    if (same == work.bursts.end() || same->second.spans.size() != group.spans.size()) {
      return std::nullopt;
    }
    for (const std::size_t index : indices->second) {
      total.add(same->second.spans[index]);
    }
  }
  return total.count > 0 ? std::optional(total.mean_ns()) : std::nullopt;
}

std::optional<double> median_on_gpu(const Runs& runs, const Subject& subject) {
  std::vector<double> means;
  for (const Sample* run : runs) {
    if (const auto mean = mean_in(run->gpu, subject, &SubjectTotals::on_gpu)) {
      means.push_back(*mean);
    }
  }
  return means.empty() ? std::nullopt : std::optional(median(means));
}

/// The reference runs stand for the baseline. They are not paired, so there is no interval.
void add_gpu_time(BreakdownRow& row, const Arms& arms, const Subject& subject) {
  Evidence evidence{.metric = gpu_metric,
                    .unit = "ns",
                    .baseline = median_on_gpu(arms.references, subject),
                    .profiled = median_on_gpu(arms.attempts, subject),
                    .rounds = static_cast<int>(arms.references.size()),
                    .source = "recorder"};
  if (evidence.baseline > 0 && evidence.profiled) {
    evidence.ratio = *evidence.profiled / *evidence.baseline;
  }
  if (evidence.baseline || (evidence.profiled && arms.references.empty())) {
    evidence.rounds = std::max(evidence.rounds, 1);
    row.measurements.push_back(std::move(evidence));
  }
}

template <typename Measure>
std::vector<BreakdownRow> rows_for(const GpuWork& work, Measure measure) {
  std::map<Scope, std::vector<std::pair<double, const Totals::value_type*>>> by_scope;
  for (const auto& entry : work.totals) {
    const SubjectTotals& totals = entry.second;
    by_scope[entry.first.scope].emplace_back(
        totals.on_gpu.count > 0 ? totals.on_gpu.ns : totals.calls.ns, &entry);
  }
  std::vector<BreakdownRow> rows;
  for (auto& [scope, entries] : by_scope) {
    std::ranges::stable_sort(entries, std::greater{}, [](auto& entry) { return entry.first; });
    entries.resize(std::min(entries.size(), most_rows_in_a_scope));
    for (const auto& [time, entry] : entries) {
      const auto& [subject, totals] = *entry;
      rows.push_back({scope, scope == Scope::kernel ? kernel_name(subject.name) : subject.name,
                      shape_text(subject.shape),
                      std::max(totals.calls.count, totals.on_gpu.count)});
      measure(rows.back(), subject);
    }
  }
  return rows;
}

/// With a dot for every character that a regular expression could take for something else.
std::string as_pattern(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '.');
  return text;
}

}  // namespace

void add_measurement(std::vector<Evidence>& measurements, const Comparison& comparison,
                     std::span<const Paired> values, const char* metric, const char* unit,
                     const char* source) {
  if (const Decision decision = comparison.decide(values); decision.rounds > 0) {
    measurements.push_back(evidence_from(decision, metric, unit, source));
  }
}

std::vector<BreakdownRow> breakdown_of(const Comparison& comparison) {
  const Arms& arms = comparison.arms;
  if (arms.pairs.empty()) {
    return {};
  }
  const auto [baseline, profiled] = arms.pairs.front();
  const GpuWork& fullest = !arms.references.empty()       ? arms.references.front()->gpu
                           : profiled->gpu.has_timeline() ? profiled->gpu
                                                          : baseline->gpu;
  return rows_for(fullest, [&](BreakdownRow& row, const Subject& subject) {
    row.profiler = comparison.profiler->name;
    const auto bursts = comparison.paired(
        [&](const Sample& run) { return mean_burst_in(run.gpu, fullest, subject).value_or(0); });
    const auto calls = comparison.paired([&](const Sample& run) {
      return mean_in(run.gpu, subject, &SubjectTotals::calls).value_or(0);
    });
    add_measurement(row.measurements, comparison, bursts, burst_metric);
    add_gpu_time(row, arms, subject);
    add_measurement(row.measurements, comparison, calls, call_metric);
  });
}

std::vector<BreakdownRow> breakdown_of(const GpuWork& work) {
  return rows_for(work, [&work](BreakdownRow& row, const Subject& subject) {
    const auto add = [&row](const char* metric, std::optional<double> mean, const char* source) {
      if (mean) {
        row.measurements.push_back(
            {.metric = metric, .unit = "ns", .profiled = mean, .rounds = 1, .source = source});
      }
    };
    add(burst_metric, mean_burst_in(work, work, subject), "witness");
    add(gpu_metric, mean_in(work, subject, &SubjectTotals::on_gpu), "recorder");
    add(call_metric, mean_in(work, subject, &SubjectTotals::calls), "witness");
  });
}

std::vector<KernelQuestion> kernel_questions_in(const Totals& totals,
                                                const std::vector<std::string>& command) {
  constexpr double long_kernel = 100 * microsecond;
  constexpr double large_share = 0.2;
  double all_ns = 0;
  const Totals::value_type* largest = nullptr;
  for (const auto& entry : totals) {
    const Total& time = entry.second.on_gpu;
    if (entry.first.scope == Scope::kernel && time.count > 0) {
      all_ns += time.ns;
      // Nsight Compute runs a kernel alone, and one that talks to other GPUs would hang.
      if (time.mean_ns() >= long_kernel && !is_communication(entry.first.name) &&
          (largest == nullptr || time.ns > largest->second.on_gpu.ns)) {
        largest = &entry;
      }
    }
  }
  if (largest == nullptr || largest->second.on_gpu.ns < large_share * all_ns) {
    return {};
  }
  const Subject& kernel = largest->first;
  // A template's whole name can fill screens. Its beginning and its end pick it out as well.
  constexpr std::size_t longest_name = 300;
  const std::string& name = kernel.name;
  const std::string filter = name.size() <= longest_name
                                 ? name
                                 : "regex:^" + as_pattern(name.substr(0, longest_name / 3)) + ".*" +
                                       as_pattern(name.substr(name.size() - longest_name / 3)) +
                                       "$";
  const char* const base = name.ends_with(')') ? "demangled" : "mangled";
  std::vector<std::string> words{"ncu",  "--clock-control",    "none", "--set",
                                 "full", "--kernel-name-base", base,   "--kernel-name",
                                 filter, "--launch-count",     "1"};
  if (const std::uint64_t skipped = largest->second.earlier_launches; skipped > 0) {
    append(words, {"--launch-skip", std::to_string(skipped)});
  }
  append(words, masked(command));
  return {{{.kernel = kernel_name(kernel.name), .shape = shape_text(kernel.shape)},
           largest->second.on_gpu.ns / all_ns,
           command_text(words)}};
}

}  // namespace cuperturb
