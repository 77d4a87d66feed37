// A fleet has thousands of these documents, so their many series and verdicts are rows, not
// objects.
#include <algorithm>
#include <cmath>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/read/stored/json_document.hpp"

namespace cuperturb {
namespace storage {

/// It sorts before the other keys, so that the first bytes of a file tell what it is.
constexpr const char* small_result_key = "cuperturb_result";

/// The letter for each Status, and last for one that is inconclusive from noise alone.
constexpr std::string_view status_letters = "Fr?-n";

constexpr EnumNames<WorkloadResult::State, 3> workload_state_names{{{
    {WorkloadResult::State::measured, "measured"},
    {WorkloadResult::State::failed, "failed"},
    {WorkloadResult::State::missing, "missing"},
}}};

constexpr auto measure_names = [] {
  EnumNames<Measure, measure_traits.size()> names{};
  for (std::size_t index = 0; index < measure_traits.size(); ++index) {
    names.entries[index] = {static_cast<Measure>(index), measure_traits[index].name};
  }
  return names;
}();

/// A number, or several. Five digits are more than any measurement holds.
static auto in_five_digits(auto& figures) {
  return [&figures](Document& document) {
    describe(document, figures);
    if (document.is_read()) {
      return;
    }
    for (Json& figure : document.json()) {
      const double value = figure;
      const double scale =
          value == 0 ? 1 : std::pow(10, 4 - std::floor(std::log10(std::abs(value))));
      figure = value >= 1e4 && value < 1e15 ? Json(std::llround(value))
                                            : Json(std::round(value * scale) / scale);
    }
  };
}

static void describe(Document& document, FindingKind& kind) {
  by_public_name(kind, all_finding_kinds())(document);
}

static void describe(Document& document, Series& series) {
  double share = std::round(series.host_share * 1000) / 1000;
  document.element(0, [&](Document& inner) { inner.named(series.measure, measure_names); });
  document.element(1, series.name);
  document.element(2, document.is_read() ? series.host_share : share);
  document.element(3, in_five_digits(series.samples));
  document.later_element(4, series.calls);
  if (document.is_read() && (series.samples.empty() || std::ranges::min(series.samples) <= 0 ||
                             series.host_share < 0 || series.host_share > 1)) {
    throw InputError("the series " + document.json().dump().substr(0, 80) +
                     " has impossible figures");
  }
}

static std::string letters_of(const ProfilerResult& profiler) {
  std::string letters;
  for (const StoredVerdict& verdict : profiler.verdicts) {
    const bool is_noise = verdict.status == Status::inconclusive && verdict.needs_more_rounds;
    letters += is_noise ? status_letters.back() : status_letters[static_cast<int>(verdict.status)];
  }
  return letters;
}

static InputError bad_letters(const std::string& letters) {
  return InputError{"'" + letters + "' is not one verdict for each kind of finding"};
}

/// The index of a verdict, and its words.
static void describe(Document& document, std::pair<std::size_t, StoredVerdict>& remark) {
  document.element(0, remark.first);
  document.require(document.json().at(0).is_number_unsigned(), "that is no index of a verdict");
  document.element(1, remark.second.summary);
  document.element(2, remark.second.advice);
  document.element(3, in_five_digits(remark.second.program_cost));
  document.later_element(4, remark.second.is_harmless);
}

/// The kinds of its verdicts are stored once, for the whole result.
static void describe(Document& document, ProfilerResult& profiler) {
  std::string letters = letters_of(profiler);
  std::vector<std::pair<std::size_t, StoredVerdict>> remarks;
  for (std::size_t index = 0; index < letters.size(); ++index) {
    if (!profiler.verdicts[index].summary.empty()) {
      remarks.emplace_back(index, profiler.verdicts[index]);
    }
  }
  document.element(0, profiler.name);
  document.element(1, letters);
  document.element(2, remarks);
  document.element(3, profiler.ratios);
  document.element(4, profiler.is_simulation);
  if (!document.is_read()) {
    return;
  }
  profiler.verdicts.resize(letters.size());
  for (auto& [index, words] : remarks) {
    document.require(index < letters.size(), "there is no verdict " + std::to_string(index));
    profiler.verdicts[index] = std::move(words);
  }
  for (std::size_t index = 0; index < letters.size(); ++index) {
    const std::size_t code = status_letters.find(letters[index]);
    if (code == std::string_view::npos) {
      throw bad_letters(letters);
    }
    StoredVerdict& verdict = profiler.verdicts[index];
    verdict.needs_more_rounds = letters[index] == status_letters.back();
    verdict.status = verdict.needs_more_rounds ? Status::inconclusive : static_cast<Status>(code);
  }
}

static void describe(Document& document, Cause& cause) {
  document.field("kind", by_public_name(cause.kind, all_cause_kinds()));
  document.field("summary", cause.summary);
  document.field("advice", cause.advice);
  document.field("cost_ns", in_five_digits(cause.cost_ns));
  document.field("cost_share", in_five_digits(cause.cost_share));
}

static void describe(Document& document, WorkloadResult& workload) {
  document.field("name", workload.name);
  document.named_field("state", workload.state, workload_state_names);
  document.field("problem", workload.problem);
  document.field("series", workload.series);
  document.field("profilers", workload.profilers);
  document.field("causes", workload.causes);
  document.field("stop_reason", workload.stop_reason);
  document.field("command", workload.command);
  for (const auto& [key, samples] :
       {std::pair("submits", &workload.submits), std::pair("host_probes", &workload.host_probes)}) {
    if (auto figures = in_five_digits(*samples); document.is_read() || !samples->empty()) {
      document.later_field(key, figures);
    }
    document.require(std::ranges::all_of(*samples, [](double each) { return each > 0; }),
                     std::string(key) + " must be above zero");
  }
}

/// Every profiler has a verdict of each, in this order.
static std::vector<FindingKind> kinds_checked_in(const SmallResult& result) {
  std::vector<FindingKind> kinds;
  for (const WorkloadResult& workload : result.workloads) {
    if (kinds.empty() && !workload.profilers.empty()) {
      std::ranges::transform(workload.profilers.front().verdicts, std::back_inserter(kinds),
                             &StoredVerdict::kind);
    }
  }
  return kinds;
}

static void describe(Document& document, SmallResult& result) {
  document.require(document.json().contains(small_result_key), "it is not a result of cuperturb");
  document.format_version("result", small_result_format_version);
  std::string origin = result.is_suite ? "suite" : "experiment";
  std::vector<FindingKind> kinds = kinds_checked_in(result);
  document.field(small_result_key, origin);
  document.field("kinds", kinds);
  document.field("started", result.started);
  document.field("seconds", result.seconds);
  document.field("threshold_percent", result.threshold_percent);
  document.field("setting", result.setting);
  document.field("profilers", result.profilers);
  document.field("workloads", result.workloads);
  document.field("warnings", result.warnings);
  document.field("failure", result.failure);
  if (document.is_read() || !result.driver.empty() || !result.candidates.empty()) {
    document.later_field("driver", result.driver);
    document.later_field("with_drivers", result.candidates);
  }
  if (!document.is_read()) {
    return;
  }
  document.require(
      std::ranges::none_of(result.candidates, &std::string::empty, &SmallResult::driver),
      "a driver on trial has no name");
  result.is_suite = origin == "suite";
  for (WorkloadResult& workload : result.workloads) {
    for (ProfilerResult& profiler : workload.profilers) {
      if (profiler.verdicts.size() != kinds.size()) {
        throw bad_letters(letters_of(profiler));
      }
      for (std::size_t index = 0; index < kinds.size(); ++index) {
        profiler.verdicts[index].kind = kinds[index];
      }
    }
  }
}

}  // namespace storage

static std::filesystem::path small_result_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error) ? path / small_result_file_name : path;
}

std::string small_result_document(const SmallResult& result) {
  return storage::stored(result).dump() + "\n";
}

SmallResult read_small_result(const std::filesystem::path& path) {
  return storage::read_document<SmallResult>(small_result_file(path));
}

bool is_small_result(const std::filesystem::path& path) {
  // The key comes first, unless a tool has sorted them. Only traces are larger than this.
  constexpr std::size_t telling_bytes = std::size_t{4} << 20U;
  const std::filesystem::path file = small_result_file(path);
  const std::string key = '"' + std::string(storage::small_result_key) + '"';
  std::error_code error;
  return std::filesystem::is_regular_file(file, error) &&
         decoded_text(read_file(file, telling_bytes)).find(key) != std::string::npos;
}

}  // namespace cuperturb
