#include "tool/profilers/versions.hpp"

#include <regex>

#include "analysis/measure/program.hpp"
#include "tool/machine/temporary_folder.hpp"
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
  const std::string tool = profiler.prefix.empty() ? "" : base_name(profiler.prefix.front());
  if (tool != "nsys" && tool != "ncu" && tool != "compute-sanitizer") {
    return {};
  }
  constexpr Nanoseconds patience = 10 * second;
  const TemporaryFolder folder;
  supervise({.command = {profiler.prefix.front(), "--version"},
             .environment = own_environment(),
             .output_folder = folder.path()},
            patience, signals);
  return version_in(folder.path() / "stdout", tool);
}

Setting version_left_in(const std::filesystem::path& run_folder) {
  return version_in(run_folder / "profiler-version", "torch");
}

}  // namespace cuperturb
