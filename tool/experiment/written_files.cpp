#include "tool/experiment/written_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <deque>
#include <set>
#include <utility>

#include "analysis/model/lists.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// A folder, and the beginning of the names in it: many tools add an ending of their own.
using Locations = std::set<std::pair<fs::path, std::string>>;

// Of one place. A data set may lie there.
constexpr std::size_t most_entries = 10'000;

Locations places_named_by(const Profiler& profiler, std::vector<std::string> words = {}) {
  for (const auto* more : {&profiler.prefix, &profiler.suffix, &profiler.variables}) {
    append(words, *more);
  }
  Locations places{{".", ""}};
  for (const std::string& word : words) {
    const fs::path path = word.substr(word.rfind('=') + 1);
    const std::string name = path.filename();
    places.insert({{path, ""}, {path.parent_path(), name.substr(0, name.find('%'))}});
  }
  return places;
}

/// Visits what changed since `run` began, the nearest first.
void for_each_change(const Supervision& run, const Locations& places, int levels_below,
                     auto visit) {
  const auto began =
      fs::file_time_type::clock::now() - std::chrono::nanoseconds(clock_now() - run.started);
  for (const auto& [place, stem] : places) {
    std::size_t seen = 0;
    for (std::deque<std::pair<fs::path, int>> folders{{place, 0}}; !folders.empty();
         folders.pop_front()) {
      const auto [folder, level] = folders.front();
      std::error_code error;
      for (fs::directory_iterator entry(folder, error), end; entry != end && ++seen < most_entries;
           entry.increment(error)) {
        std::error_code gone;
        const std::string name = entry->path().filename();
        if (level == 0 && !name.starts_with(stem)) {
          continue;
        }
        const bool is_folder = entry->is_directory(gone);
        if (is_folder && level < levels_below && !name.starts_with('.')) {
          folders.emplace_back(*entry, level + 1);
        }
        if ((is_folder || entry->is_regular_file(gone)) && entry->last_write_time(gone) > began &&
            !fs::is_empty(*entry, gone)) {
          visit(entry->path());
        }
      }
    }
  }
}

}  // namespace

std::vector<std::string> files_written(const Supervision& run, const Profiler& profiler) {
  constexpr std::size_t most_names = 100;
  std::set<std::string> names;
  for_each_change(run, places_named_by(profiler), 0, [&names](const fs::path& file) {
    if (names.size() < most_names) {
      names.insert(file.filename());
    }
  });
  return {names.begin(), names.end()};
}

std::vector<fs::path> traces_written(const Supervision& run, const Profiler& profiler,
                                     const std::vector<std::string>& command,
                                     const fs::path& folder) {
  // As in log/experiment/profile/worker.pt.trace.json.
  constexpr int levels_below = 3;
  std::error_code unknown;
  Locations places = places_named_by(profiler, command);
  places.insert({{folder, ""}, {fs::temp_directory_path(unknown), ""}});
  std::set<fs::path> files;
  for_each_change(run, places, levels_below, [&](const fs::path& file) {
    const std::string name = file.filename();
    if (struct stat status{};
        (name.ends_with(".json") || name.ends_with(".json.gz") || name.ends_with(".nsys-rep")) &&
        stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid()) {
      files.insert(fs::weakly_canonical(file, unknown));
    }
  });
  return {files.begin(), files.end()};
}

}  // namespace cuperturb
