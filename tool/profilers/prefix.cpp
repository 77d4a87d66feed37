#include "tool/profilers/prefix.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "tool/profilers/registry.hpp"

namespace cuperturb {

std::vector<std::string> profiled_command(const Profiler& profiler,
                                          const std::vector<std::string>& command,
                                          const std::string& run_folder) {
  const Preset* const preset = preset_of(profiler);
  const std::string folder = preset != nullptr && preset->expands_percent
                                 ? boost::replace_all_copy(run_folder, "%", "%%")
                                 : run_folder;
  std::vector<std::string> words;
  for (const std::string& word : profiler.prefix) {
    words.push_back(boost::replace_all_copy(word, run_placeholder, folder));
  }
  words.insert(words.end(), command.begin(), command.end());
  for (const std::string& word : profiler.suffix) {
    words.push_back(boost::replace_all_copy(word, run_placeholder, run_folder));
  }
  return words;
}

}  // namespace cuperturb
