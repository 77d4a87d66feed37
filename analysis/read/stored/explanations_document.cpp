#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/json_document.hpp"

namespace cuperturb {
namespace storage {

template <typename Enum>
static auto by_public_name(Enum& value, std::optional<Enum> (*find)(std::string_view)) {
  return [&value, find](Document& document) {
    std::string name(name_of(value));
    describe(document, name);
    document.require(find(name).has_value(), "unknown value \"" + name + "\"");
    if (document.is_read()) {
      value = find(name).value_or(value);
    }
  };
}

static void describe(Document& document, Explanation::Trial& trial) {
  document.field("change", trial.change);
  document.field("status", by_public_name(trial.status, status_named));
  document.field("folder", trial.folder);
}

static void describe(Document& document, Explanation& explanation) {
  document.field("profiler", explanation.profiler);
  document.field("kind", by_public_name(explanation.kind, finding_kind_named));
  document.field("conditions", explanation.conditions);
  document.field("undecided", explanation.undecided);
  document.field("clean_command", explanation.clean_command);
  document.field("remaining", explanation.remaining);
  document.field("trials", explanation.trials);
}

}  // namespace storage

std::string explanations_document(const std::vector<Explanation>& explanations) {
  return storage::stored(explanations).dump(2) + "\n";
}

std::vector<Explanation> read_explanations(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / explanations_file_name;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return {};
  }
  return storage::read_document<std::vector<Explanation>>(file);
}

}  // namespace cuperturb
