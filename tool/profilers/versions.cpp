#include "tool/profilers/versions.hpp"

#include <regex>

#include "analysis/read/stored/documents.hpp"
#include "tool/machine/temporary_folder.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

Setting version_in(const std::filesystem::path& file, const std::string& tool) {
  constexpr std::size_t longest_answer = 1024;
  static const std::regex number(R"(\d+(\.\d+)+)");
  const std::string answer = read_proc_file(file).substr(0, longest_answer);
  std::smatch match;
  return std::regex_search(answer, match, number) ? Setting{{"profiler." + tool, match.str()}}
                                                  : Setting{};
}

}  // namespace

Setting ask_version(const Profiler& profiler, SignalWatch& signals) {
  const Preset* const preset = preset_of(profiler);
  if (preset == nullptr || !preset->is_program) {
    return {};
  }
  constexpr Nanoseconds patience = 10 * second;
  const TemporaryFolder folder;
  supervise({.command = {*behind_wrappers(profiler.prefix), "--version"},
             .environment = own_environment(),
             .output_folder = folder.path()},
            patience, signals);
  return version_in(folder / stdout_file_name, preset->name);
}

Setting version_left_in(const std::filesystem::path& run_folder) {
  Setting versions;
  for (const Preset& preset : all_presets()) {
    if (!preset.version_file.empty()) {
      versions.merge(version_in(run_folder / preset.version_file, preset.name));
    }
  }
  return versions;
}

}  // namespace cuperturb
