#include "tool/profilers/nsys_export.hpp"

#include <fmt/format.h>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/report/wording.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/temporary_folder.hpp"
#include "tool/profilers/usual_folders.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

/// The last line that nsys printed, after its progress bars.
std::string last_words_of_export(const TemporaryFolder& folder) {
  std::string last;
  for (const char* output : {stdout_file_name, stderr_file_name}) {
    for_each_line(read_file(folder / output), [&last](const TextLine& line) { last = line.text; });
  }
  return last;
}

}  // namespace

bool export_with_nsys(const std::filesystem::path& report,
                      const std::function<void(const std::filesystem::path&)>& read) {
  const auto nsys = locate_tool("nsys");
  if (!nsys) {
    return false;
  }
  // It outlives the folder, which can hold gigabytes and must not be left behind by an interrupt.
  SignalWatch signals;
  const TemporaryFolder folder;
  const std::filesystem::path database = folder / "export.sqlite";
  const Launch launch{.command = {*nsys, "export", "--type", "sqlite", "--output", database,
                                  std::filesystem::absolute(report)},
                      .environment = own_environment(),
                      .output_folder = folder.path()};
  const Supervision run = supervise(launch, std::nullopt, signals);
  if (run.ending == Ending::interrupted) {
    throw Interrupted();
  }
  if (!run.succeeded() || !std::filesystem::exists(database)) {
    throw InputError(fmt::format(
        "{} is an Nsight Systems report that {} cannot export, as happens if it is cut off or from "
        "a later version. nsys {}: {}",
        report.string(), *nsys, ending_text(run.ending, run.code), last_words_of_export(folder)));
  }
  read(database);
  if (signals.interrupted()) {
    throw Interrupted();
  }
  return true;
}

}  // namespace cuperturb
