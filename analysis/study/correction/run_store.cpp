#include "analysis/study/correction/run_store.hpp"

#include "analysis/measure/program.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {

std::filesystem::path RunStore::folder_of(const RunEntry& entry) const {
  const std::filesystem::path folder = run_folder(experiment_, entry);
  return rank_ ? folder / rank_folder_name(*rank_) : folder;
}

std::optional<Run> RunStore::read(const RunEntry& entry, const std::string& part) {
  const std::filesystem::path folder = folder_of(entry);
  if (std::error_code unknown; !std::filesystem::exists(folder / supervision_file_name, unknown)) {
    return std::nullopt;
  }
  if (part.empty()) {
    return read_run(folder);
  }
  const auto windows = read_named_windows(folder / parts_file_name);
  if (!windows.contains(part)) {
    return std::nullopt;
  }
  if (!shared_.contains(entry.folder)) {
    shared_[entry.folder] = read_run(folder);
  }
  const Window window = windows.at(part);
  Run run = slice_of(shared_[entry.folder], window);
  for (ProcessTrace& trace : run.traces) {
    for (std::vector<NamedSpan>* spans : {&trace.timeline.ranges, &trace.timeline.overheads}) {
      std::erase_if(*spans, [window](const NamedSpan& span) { return !window.holds(span.begin); });
    }
  }
  return run;
}

}  // namespace cuperturb
