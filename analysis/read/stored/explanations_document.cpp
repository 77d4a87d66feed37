#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/json_fields.hpp"

namespace cuperturb {
namespace storage {
namespace {

template <typename Value>
Value load_named(const Json& stored, std::optional<Value> (*find)(std::string_view)) {
  const std::optional<Value> value = find(stored.get<std::string>());
  if (!value) {
    throw InputError("unknown value " + stored.dump());
  }
  return *value;
}

Json store_trial(const Explanation::Trial& trial) {
  return {{"change", store_text(trial.change)},
          {"status", name_of(trial.status)},
          {"folder", trial.folder}};
}

Explanation::Trial load_trial(const Json& stored) {
  return {load_text(stored.at("change")), load_named(stored.at("status"), status_named),
          stored.at("folder")};
}

Json store_explanation(const Explanation& explanation) {
  return {{"profiler", store_text(explanation.profiler)},
          {"kind", name_of(explanation.kind)},
          {"conditions", store_each(explanation.conditions, store_text)},
          {"undecided", store_each(explanation.undecided, store_text)},
          {"clean_command", store_text(explanation.clean_command)},
          {"remaining", explanation.remaining},
          {"trials", store_each(explanation.trials, store_trial)}};
}

Explanation load_explanation(const Json& stored) {
  return {load_text(stored.at("profiler")),
          load_named(stored.at("kind"), finding_kind_named),
          load_each(stored.at("conditions"), load_text),
          load_each(stored.at("undecided"), load_text),
          load_text(stored.at("clean_command")),
          load_each(stored.at("remaining"), load_text),
          load_each(stored.at("trials"), load_trial)};
}

}  // namespace
}  // namespace storage

std::string explanations_document(const std::vector<Explanation>& explanations) {
  return storage::store_each(explanations, storage::store_explanation).dump(2) + "\n";
}

std::vector<Explanation> read_explanations(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / explanations_file_name;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return {};
  }
  return storage::load_document(file, [](const storage::Json& stored) {
    return storage::load_each(stored, storage::load_explanation);
  });
}

}  // namespace cuperturb
