#include "analysis/report/report.hpp"

#include <fmt/core.h>

#include "analysis/report/phrases.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/secrets.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb {
namespace {

std::string summary_of(const Verdict& verdict, const std::string& settling_command) {
  const KindWording& wording = wording_of(verdict.kind);
  if (verdict.reason.reason == Reason::described) {
    return filled(verdict.status == Status::found ? wording.found : wording.ruled_out,
                  verdict.reason);
  }
  const std::string text = text_of(verdict.reason, settling_command);
  return verdict.status == Status::inconclusive ? "Cannot tell: " + text + "." : text;
}

std::string advice_on(const Verdict& verdict, const Judgement& judgement,
                      const std::string& settling_command) {
  if (verdict.advice) {
    return text_of(verdict.advice);
  }
  if (verdict.status == Status::found) {
    return advice_for(verdict.kind, judgement.profiler);
  }
  if (verdict.status != Status::inconclusive) {
    return "";
  }
  const std::string advice = phrase_for(verdict.reason.reason).advice;
  return !advice.empty()            ? advice
         : settling_command.empty() ? text_of(judgement.more_rounds)
                                    : "An experiment can tell: " + settling_command;
}

void add_ranks(Finding& finding, const Verdict& verdict) {
  std::set<int> alike;
  for (const Verdict& own : verdict.ranks) {
    finding.ranks.push_back({own.rank.value(), own.is_profiled, own.status, summary_of(own, ""),
                             own.evidence, own.program_cost});
    if (own.status == verdict.status) {
      alike.insert(own.rank.value());
    }
  }
  const int worst = verdict.rank.value();
  if (verdict.status == Status::found && alike.size() > 1) {
    finding.summary =
        fmt::format("{}, worst on rank {}: {}", ranks_label(alike), worst, finding.summary);
  } else if (verdict.status == Status::found ||
             (verdict.status == Status::inconclusive && alike.size() < verdict.ranks.size())) {
    finding.summary = fmt::format("{}: {}", ranks_label({worst}), finding.summary);
  }
}

Cause cause_of(const PricedCause& cause, const std::string& settling_command) {
  const CauseWording& wording = wording_of(cause.kind);
  return {.kind = cause.kind,
          .summary = (cause.names_its_rank ? ranks_label({cause.rank.value()}) + ": " : "") +
                     (cause.is_likely ? "Likely. " : "") + wording.summary + text_of(cause.detail),
          .advice = wording.advice + (settling_command.empty()
                                          ? ""
                                          : " " + text_of(Reason::whose_doing, settling_command)),
          .place = cause.place,
          .cost_ns = cause.cost_ns,
          .cost_share = cause.cost_share,
          .workload = cause.workload,
          .rank = cause.rank};
}

void add_words(RebuiltSummary& rebuilt, const RebuiltWords& words) {
  rebuilt.notes = transformed(words.notes, [](auto& note) { return masked(text_of(note)); });
  for (std::size_t flip = 0; flip < words.flips.size(); ++flip) {
    rebuilt.flips.at(flip).summary = text_of(words.flips[flip]);
  }
}

void complete_profilers(Report& report, const Study& study) {
  auto activity = study.activities.begin();
  auto words = study.rebuilt_words.begin();
  const auto complete = [&](std::optional<ExperimentSummary>& experiment, std::size_t judgement) {
    for (std::size_t index = 0; experiment && index < experiment->profilers.size(); ++index) {
      ProfilerSummary& profiler = experiment->profilers[index];
      profiler.activity = text_of(*activity++);
      const Judgement& own = study.judgements.at(judgement + index);
      profiler.readings = readings_in(own.verdicts, own.hides_kernels, own.lengthens_kernels);
      if (profiler.rebuilt) {
        add_words(*profiler.rebuilt, *words++);
      }
    }
  };
  complete(report.experiment, 0);
  for (std::size_t index = 0; report.suite && index < report.suite->workloads.size(); ++index) {
    complete(report.suite->workloads[index].experiment, index * report.suite->profilers.size());
  }
}

}  // namespace

Finding finding_of(const Verdict& verdict, const Judgement& judgement,
                   const std::string& settling_command) {
  Finding finding{.kind = verdict.kind,
                  .status = verdict.status,
                  .summary = summary_of(verdict, settling_command),
                  .advice = advice_on(verdict, judgement, settling_command),
                  .evidence = verdict.evidence,
                  .needs_more_rounds = verdict.needs_more_rounds,
                  .profiler = judgement.profiler.name,
                  .workload = judgement.workload,
                  .program_cost = verdict.program_cost,
                  .picture = verdict.picture,
                  .place = verdict.place,
                  .rank = verdict.rank,
                  .is_harmless = verdict.is_harmless,
                  .lacks_gpu_work = verdict.reason.reason == Reason::no_gpu_work};
  if (!verdict.ranks.empty()) {
    add_ranks(finding, verdict);
  }
  return finding;
}

Report report_of(Study study, ViewDetail views) {
  Report report = std::move(study.figures);
  const std::string& settling = study.settling_command;
  for (const Judgement& judgement : study.judgements) {
    for (const Verdict& verdict : judgement.verdicts) {
      report.findings.push_back(finding_of(verdict, judgement, settling));
    }
  }
  for (const PricedCause& cause : study.causes) {
    report.causes.push_back(cause_of(cause, settling));
  }
  report.warnings =
      transformed(study.warnings, [](auto& warning) { return masked(text_of(warning)); });
  for (std::size_t trace = 0; trace < study.remarks.size(); ++trace) {
    report.traces.at(trace).remarks = texts_of(study.remarks[trace], settling);
  }
  complete_profilers(report, study);
  report.views = views_of(study.shown, report, views);
  return report;
}

Report analyze(const std::filesystem::path& path, const AnalysisOptions& options) {
  const bool picks_a_part = options.driver || options.workload || options.rank;
  if (auto trial = picks_a_part ? std::nullopt : report_trial(path, options)) {
    return std::move(*trial);
  }
  if (options.policy) {
    throw InputError("a policy is for a whole driver trial, or for 'compare'");
  }
  Report report = !is_stored_experiment(path) && is_small_result(path)
                      ? report_small_result(path, options)
                      : report_of(study_path(path, options), options.views);
  if (options.rank && !(report.experiment && report.experiment->ranks)) {
    throw InputError(
        path.string() +
        (report.traces.empty()
             ? " was not run under a launcher, so it has no ranks"
             : " is no experiment: for one rank of a folder of traces, name its file"));
  }
  report.path = path.string();
  report.driver = options.driver;
  return report;
}

}  // namespace cuperturb
