// A fleet has thousands of these documents, so their many series and verdicts are rows, not
// objects.
#include <algorithm>
#include <cmath>

#include "analysis/read/logs/text.hpp"
#include "analysis/read/stored/json_fields.hpp"
#include "analysis/study/upgrade/measures.hpp"

namespace cuperturb {
namespace storage {
namespace {

/// It is the first key, so that the first bytes of a file tell what it is.
constexpr const char* small_result_key = "cuperturb_result";

constexpr EnumNames<WorkloadResult::State, 3> workload_state_names{{{
    {WorkloadResult::State::measured, "measured"},
    {WorkloadResult::State::failed, "failed"},
    {WorkloadResult::State::missing, "missing"},
}}};

/// The letter for each Status, and last for one that is inconclusive from noise alone.
constexpr std::string_view status_letters = "Fr?-n";

/// Five digits are more than any measurement holds.
Json store_figure(double value) {
  if (value >= 1e4 && value < 1e15) {
    return std::llround(value);
  }
  const double scale = value == 0 ? 1 : std::pow(10, 4 - std::floor(std::log10(std::abs(value))));
  return std::round(value * scale) / scale;
}

Json store_series(const Series& series) {
  return {measure_names.of(series.measure), store_text(series.name),
          std::round(series.host_share * 1000) / 1000, store_each(series.samples, store_figure)};
}

Series load_series(const Json& stored) {
  Series series{load_enum(stored.at(0), measure_names), load_text(stored.at(1)),
                stored.at(3).get<std::vector<double>>(), stored.at(2)};
  if (series.samples.empty() || std::ranges::min(series.samples) <= 0 || series.host_share < 0 ||
      series.host_share > 1) {
    throw InputError("the series " + stored.dump().substr(0, 80) + " has impossible figures");
  }
  return series;
}

Json store_profiler_result(const ProfilerResult& profiler) {
  std::string letters;
  Json remarks = Json::array();
  for (const StoredVerdict& verdict : profiler.verdicts) {
    const bool is_noise = verdict.status == Status::inconclusive && verdict.needs_more_rounds;
    letters += is_noise ? status_letters.back() : status_letters[static_cast<int>(verdict.status)];
    if (!verdict.summary.empty()) {
      remarks.push_back({letters.size() - 1, store_text(verdict.summary),
                         store_text(verdict.advice),
                         verdict.program_cost ? store_figure(*verdict.program_cost) : Json()});
    }
  }
  return {store_text(profiler.name), letters, remarks, store_each(profiler.ratios, store_series),
          profiler.is_simulation};
}

ProfilerResult load_profiler_result(const Json& stored, const std::vector<FindingKind>& kinds) {
  ProfilerResult profiler{
      load_text(stored.at(0)), {}, load_each(stored.at(3), load_series), stored.at(4)};
  const auto letters = stored.at(1).get<std::string>();
  if (letters.size() != kinds.size() ||
      letters.find_first_not_of(status_letters) != std::string::npos) {
    throw InputError("'" + letters + "' is not one verdict for each kind of finding");
  }
  profiler.verdicts.reserve(kinds.size());
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    const bool is_noise = letters[index] == status_letters.back();
    profiler.verdicts.push_back(
        {kinds[index],
         is_noise ? Status::inconclusive : static_cast<Status>(status_letters.find(letters[index])),
         is_noise});
  }
  for (const Json& remark : stored.at(2).get_ref<const Json::array_t&>()) {
    if (!remark.at(0).is_number_unsigned() || remark.at(0) >= kinds.size()) {
      throw InputError("there is no verdict " + remark.at(0).dump());
    }
    StoredVerdict& verdict = profiler.verdicts[remark.at(0).get<std::size_t>()];
    verdict.summary = load_text(remark.at(1));
    verdict.advice = load_text(remark.at(2));
    verdict.program_cost = load_optional<double>(remark.at(3));
  }
  return profiler;
}

template <typename Kind>
Kind load_kind(const Json& stored, const std::vector<Kind>& known) {
  const auto kind =
      std::ranges::find(known, stored.get<std::string>(), [](Kind each) { return name_of(each); });
  if (kind == known.end()) {
    throw InputError("this cuperturb knows no kind " + stored.dump());
  }
  return *kind;
}

Json store_cause(const Cause& cause) {
  return {{"kind", name_of(cause.kind)},
          {"summary", store_text(cause.summary)},
          {"advice", store_text(cause.advice)},
          {"cost_ns", store_figure(cause.cost_ns)},
          {"cost_share", store_figure(cause.cost_share)}};
}

Cause load_cause(const Json& stored) {
  return {load_kind(stored.at("kind"), all_cause_kinds()),
          load_text(stored.at("summary")),
          load_text(stored.at("advice")),
          {},
          stored.at("cost_ns"),
          stored.at("cost_share")};
}

Json store_workload(const WorkloadResult& workload) {
  return {{"name", store_text(workload.name)},
          {"command", store_text(workload.command)},
          {"stop_reason", workload.stop_reason},
          {"state", workload_state_names.of(workload.state)},
          {"problem", store_text(workload.problem)},
          {"series", store_each(workload.series, store_series)},
          {"profilers", store_each(workload.profilers, store_profiler_result)},
          {"causes", store_each(workload.causes, store_cause)}};
}

WorkloadResult load_workload(const Json& stored, const std::vector<FindingKind>& kinds) {
  return {load_text(stored.at("name")),
          load_enum(stored.at("state"), workload_state_names),
          load_text(stored.at("problem")),
          load_each(stored.at("series"), load_series),
          load_each(stored.at("profilers"),
                    [&kinds](const Json& each) { return load_profiler_result(each, kinds); }),
          load_each(stored.at("causes"), load_cause),
          stored.at("stop_reason"),
          load_text(stored.at("command"))};
}

SmallResult load_small_result(const Json& stored) {
  if (!stored.contains(small_result_key)) {
    throw InputError("it is not a result of cuperturb");
  }
  require_format(stored, "result", small_result_format_version);
  const auto kinds = load_each(
      stored.at("kinds"), [](const Json& kind) { return load_kind(kind, all_finding_kinds()); });
  return {stored.at(small_result_key) == "suite",
          load_text(stored.at("started")),
          stored.at("seconds"),
          stored.at("threshold_percent"),
          load_setting(stored.at("setting")),
          load_each(stored.at("profilers"), load_text),
          load_each(stored.at("workloads"),
                    [&](const Json& each) { return load_workload(each, kinds); }),
          load_each(stored.at("warnings"), load_text),
          load_text(stored.at("failure"))};
}

/// Every profiler has a verdict of each, in this order.
std::vector<FindingKind> kinds_checked_in(const SmallResult& result) {
  std::vector<FindingKind> kinds;
  for (const WorkloadResult& workload : result.workloads) {
    if (kinds.empty() && !workload.profilers.empty()) {
      std::ranges::transform(workload.profilers.front().verdicts, std::back_inserter(kinds),
                             &StoredVerdict::kind);
    }
  }
  return kinds;
}

}  // namespace
}  // namespace storage

std::string small_result_document(const SmallResult& result) {
  using namespace storage;
  const Json document{{small_result_key, result.is_suite ? "suite" : "experiment"},
                      {"format_version", small_result_format_version},
                      {"started", store_text(result.started)},
                      {"seconds", result.seconds},
                      {"threshold_percent", result.threshold_percent},
                      {"setting", store_setting(result.setting)},
                      {"kinds", store_each(kinds_checked_in(result),
                                           [](auto kind) { return Json(name_of(kind)); })},
                      {"profilers", store_each(result.profilers, store_text)},
                      {"workloads", store_each(result.workloads, store_workload)},
                      {"warnings", store_each(result.warnings, store_text)},
                      {"failure", store_text(result.failure)}};
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

SmallResult read_small_result(const std::filesystem::path& file) {
  return storage::load_document(file, storage::load_small_result);
}

std::filesystem::path small_result_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error) ? path / small_result_file_name : path;
}

bool is_small_result(const std::filesystem::path& path) {
  constexpr std::size_t telling_bytes = 256;
  std::error_code error;
  const std::filesystem::path file = small_result_file(path);
  if (!std::filesystem::is_regular_file(file, error)) {
    return false;
  }
  const std::string start = decoded_text(read_file(file, telling_bytes));
  return start.find('"' + std::string(storage::small_result_key) + '"') != std::string::npos;
}

}  // namespace cuperturb
