// Each line of the file is "BEGIN_NS END_NS NAME".
#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "analysis/readers/file_content.hpp"
#include "analysis/storage/experiment_folder.hpp"

namespace cuperturb {

std::map<std::string, Window> read_part_windows(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / parts_file_name;
  std::map<std::string, Window> windows;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return windows;
  }
  std::istringstream lines(read_file(file));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    boost::trim(line);
    std::istringstream words(line);
    Window window;
    std::string name;
    if (std::getline(words >> window.begin >> window.end >> std::ws, name)) {
      windows[name] = window;
    } else if (!line.empty()) {
      throw InputError(
          fmt::format("{} is damaged: line {} is not two times and a name", file.string(), number));
    }
  }
  return windows;
}

}  // namespace cuperturb
