#include <fmt/format.h>

#include "analysis/report/wording.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {

std::string render_text(const std::vector<Check>& checks) {
  constexpr std::size_t indent = 22;
  std::string text;
  for (const Check& check : checks) {
    text +=
        paragraph(fmt::format("{:<9}{}", name_of(check.state), check.name), indent, check.detail);
    text += check.fix.empty() ? "" : paragraph("", indent, check.fix);
  }
  return text;
}

std::string render_text(const std::vector<WorkloadListing>& workloads) {
  constexpr std::size_t indent = 20;
  std::string text;
  for (const WorkloadListing& workload : workloads) {
    text += paragraph(workload.name, indent,
                      workload.description + (workload.is_quick ? " Part of --quick." : ""));
  }
  return text;
}

std::string render_text(const Plan& plan) {
  constexpr std::size_t indent = 10;
  std::string text;
  for (const auto& [name, command] : plan.commands) {
    text += fmt::format("{}:\n  {}\n", printable(name), printable(command));
  }
  const Plan::Job& job = plan.job;
  text += fmt::format("\nIf the first run has steps and takes over {:g} s:\n", job.seconds);
  text += paragraph(
      counted(job.starts(), "start"), indent,
      fmt::format("{}{}{}{}", job.warmup > 0 ? counted(job.warmup, "warm-up") + ", then " : "",
                  fmt::join(job.timed, ", "),
                  job.rounds > 1 ? fmt::format(", {} times", job.rounds) : "",
                  job.drivers > 1 ? ", under each of " + counted(job.drivers, "driver") : ""));
  text += paragraph("then", indent,
                    "only for an open question: a canary run, a reference run" +
                        (job.most_rounds > job.rounds
                             ? ", up to " + counted(job.most_rounds - job.rounds, "more round")
                             : ""));
  text += "\nOtherwise:\n" + paragraph("warm-up", indent, counted(plan.warmup, "baseline run"));
  for (const Plan::Round& round : plan.rounds) {
    std::string runs = fmt::format("{}", fmt::join(round.timed, ", "));
    if (!round.explaining.empty()) {
      runs += fmt::format("; then, for a CUDA program: {}", fmt::join(round.explaining, ", "));
    }
    text += paragraph(fmt::format("round {}", round.number), indent, runs);
  }
  return text + fmt::format("\nSeed {}. It {} after round {}. Nothing was run.\n", plan.seed,
                            plan.looks.size() == 1 ? "stops" : "goes on until it is sure, checking",
                            fmt::join(plan.looks, ", "));
}

}  // namespace cuperturb
