#include "tool/suite/fleet/saved_parts.hpp"

#include <fmt/core.h>

#include "analysis/model/lists.hpp"
#include "analysis/read/stored/documents.hpp"
#include "cuperturb/error.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/suite/fleet/scratch.hpp"

namespace cuperturb {
namespace {

std::string plan_text(const SuitePlan& plan) {
  std::string text = CUPERTURB_VERSION + suite_document(plan.suite);
  for (Experiment experiment : plan.experiments) {
    experiment.parameters.seed = 0;  // It is drawn anew at each start.
    text += experiment_document(experiment);
  }
  return text;
}

void add_part(SmallResult& whole, SmallResult part) {
  whole.seconds += part.seconds;
  whole.setting.merge(part.setting);
  append(whole.workloads, std::move(part.workloads));
  append(whole.warnings, std::move(part.warnings));
  for (std::size_t index = 0; index < whole.candidates.size(); ++index) {
    add_part(whole.candidates[index], std::move(part.candidates.at(index)));
  }
}

}  // namespace

SavedParts::SavedParts(const std::filesystem::path& result_folder, const SuitePlan& plan,
                       const NodeState& state)
    : folder_(result_folder / saved_parts_folder_name),
      fingerprint_(fingerprint_of(plan_text(plan) + state.fingerprint())) {
  require_writable_folder(folder_);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().native().find(fingerprint_, folder_.native().size()) == std::string::npos) {
      discarded_some_ |= std::filesystem::remove(entry.path(), ignored);
    }
  }
}

std::optional<SmallResult> SavedParts::find(const SuiteEntry& entry) const {
  try {
    return read_small_result(file_of(entry));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void SavedParts::save(const SuiteEntry& entry, const SmallResult& part) const {
  save_file(file_of(entry), small_result_document(part));
}

std::filesystem::path SavedParts::file_of(const SuiteEntry& entry) const {
  return folder_ / fmt::format("{}.{}.json", entry.folder, fingerprint_);
}

void remove_saved_parts(const std::filesystem::path& result_folder) {
  std::error_code ignored;
  std::filesystem::remove_all(result_folder / saved_parts_folder_name, ignored);
}

SmallResult joined_parts(std::vector<SmallResult> parts) {
  SmallResult whole = std::move(parts.front());
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    add_part(whole, std::move(*part));
  }
  return whole;
}

}  // namespace cuperturb
