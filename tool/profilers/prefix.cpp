#include "tool/profilers/prefix.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "analysis/model/lists.hpp"
#include "tool/profilers/registry.hpp"

namespace cuperturb {

std::vector<std::string> profiled_command(const Profiler& profiler,
                                          const std::vector<std::string>& command,
                                          const std::string& run_folder) {
  const Preset* const preset = preset_of(profiler);
  const std::string folder = preset != nullptr && preset->expands_percent
                                 ? boost::replace_all_copy(run_folder, "%", "%%")
                                 : run_folder;
  const auto filled_in = [](const std::vector<std::string>& words, const std::string& path) {
    return transformed(words, [&path](const std::string& word) {
      return boost::replace_all_copy(word, run_placeholder, path);
    });
  };
  std::vector<std::string> words = filled_in(profiler.prefix, folder);
  append(words, command);
  append(words, filled_in(profiler.suffix, run_folder));
  return words;
}

}  // namespace cuperturb
