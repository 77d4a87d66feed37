#include "cuperturb/analyze.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/upgrade.hpp"

namespace cuperturb {

Report analyze(const std::filesystem::path& path, const AnalysisOptions& options) {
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
  return report;
}

}  // namespace cuperturb
