#include "analysis/read/stored/json_fields.hpp"
#include "analysis/read/stored/suite_folder.hpp"

namespace cuperturb {
namespace storage {
namespace {

Json store_suite_entry(const SuiteEntry& entry) {
  return {{"folder", entry.folder},
          {"workloads", store_each(entry.workloads, store_text)},
          {"failure", store_text(entry.failure)}};
}

SuiteEntry load_suite_entry(const Json& stored) {
  return {load_folder_name(stored.at("folder")), load_each(stored.at("workloads"), load_text),
          load_text(stored.at("failure"))};
}

Suite load_suite(const Json& stored) {
  require_format(stored, "suite", suite_format_version);
  return {load_each(stored.at("profilers"), load_text),
          load_each(stored.at("experiments"), load_suite_entry), stored.at("seconds")};
}

}  // namespace
}  // namespace storage

std::string suite_document(const Suite& suite) {
  const storage::Json document{
      {"format_version", suite_format_version},
      {"profilers", storage::store_each(suite.profilers, storage::store_text)},
      {"experiments", storage::store_each(suite.entries, storage::store_suite_entry)},
      {"seconds", suite.seconds}};
  return document.dump(2) + "\n";
}

Suite read_suite(const std::filesystem::path& folder) {
  return storage::load_document(folder / suite_file_name, storage::load_suite);
}

}  // namespace cuperturb
