// Each line of the file is "BEGIN_NS END_NS NAME".
#include <fmt/core.h>

#include <sstream>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/stored/experiment_folder.hpp"

namespace cuperturb {

std::map<std::string, Window> read_named_windows(const std::filesystem::path& file) {
  std::map<std::string, Window> windows;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return windows;
  }
  for_each_line(read_file(file), [&](const TextLine& line) {
    std::istringstream words{std::string(line.text)};
    Window window;
    std::string name;
    if (!std::getline(words >> window.begin >> window.end >> std::ws, name) ||
        window.begin > window.end) {
      throw InputError(fmt::format("{} is damaged: line {} is not a start, a later end and a name",
                                   file.string(), line.number));
    }
    windows[name] = window;
  });
  return windows;
}

}  // namespace cuperturb
