// Each line of the file is "BEGIN_NS END_NS NAME".
#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>
#include <string_view>

#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/experiment_folder.hpp"

namespace cuperturb {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

std::map<std::string, Window> read_named_windows(const std::filesystem::path& file) {
  std::map<std::string, Window> windows;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return windows;
  }
  std::string text = read_file(file);
  if (text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    boost::trim(line);
    std::istringstream words(line);
    Window window;
    std::string name;
    if (std::getline(words >> window.begin >> window.end >> std::ws, name) &&
        window.begin <= window.end) {
      windows[name] = window;
    } else if (!line.empty()) {
      throw InputError(fmt::format("{} is damaged: line {} is not a start, a later end and a name",
                                   file.string(), number));
    }
  }
  return windows;
}

}  // namespace cuperturb
