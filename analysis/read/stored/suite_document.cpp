#include "analysis/read/stored/json_document.hpp"
#include "analysis/read/stored/suite_folder.hpp"

namespace cuperturb {
namespace storage {

static void describe(Document& document, SuiteEntry& entry) {
  document.folder_field("folder", entry.folder);
  document.field("workloads", entry.workloads);
  document.field("failure", entry.failure);
}

static void describe(Document& document, Suite& suite) {
  document.format_version("suite", suite_format_version);
  document.field("profilers", suite.profilers);
  document.field("experiments", suite.entries);
  document.field("seconds", suite.seconds);
}

}  // namespace storage

std::string suite_document(const Suite& suite) {
  return storage::stored(suite).dump(2) + "\n";
}

Suite read_suite(const std::filesystem::path& folder) {
  return storage::read_document<Suite>(folder / suite_file_name);
}

}  // namespace cuperturb
