#include "tool/profilers/prefix.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "tool/profilers/registry.hpp"

namespace cuperturb {

std::vector<std::string> prefix_for_run(const Profiler& profiler, const std::string& run_folder) {
  const Preset* const preset = preset_of(profiler);
  const std::string folder = preset != nullptr && preset->expands_percent
                                 ? boost::replace_all_copy(run_folder, "%", "%%")
                                 : run_folder;
  std::vector<std::string> prefix = profiler.prefix;
  for (std::string& word : prefix) {
    boost::replace_all(word, run_placeholder, folder);
  }
  return prefix;
}

}  // namespace cuperturb
