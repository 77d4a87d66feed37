#include "tool/profilers/nsight.hpp"

#include <fmt/core.h>

#include "analysis/model/lists.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/executable.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/usual_folders.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {

void locate_program(ToolCommand& command) {
  std::string& program = command.head.front();
  if (program.find('/') != std::string::npos) {
    require_executable(program, "profiler");
  } else if (const auto path = locate_tool(program)) {
    program = *path;
  } else {
    throw InputError(fmt::format(
        "the profiler '{}' is not on the PATH or in its usual install folders; give its full path",
        program));
  }
}

ToolCommand::Words words_in_file(const std::string& file) {
  ToolCommand::Words words;
  for_each_line(decoded_text(read_file(file)), [&words](const TextLine& line) {
    if (!line.text.starts_with('#')) {
      append(words, split_shell_words(std::string(line.text)));
    }
  });
  return words;
}

void send_output_to_run(ToolCommand& command, ToolCommand::Names names, const char* file) {
  command.remove(names);
  command.options.push_back(
      {std::string(*names.begin()), fmt::format("{}/{}", run_placeholder, file)});
}

Conditions given_options(const ToolCommand& command) {
  Conditions conditions;
  for (const ToolCommand::Words& option : command.options) {
    if (!value_if_named(
            option, {"--output", "--export", "-o", "--force-overwrite", "-f", "--clock-control"})) {
      conditions.push_back(leaving_out(option));
    }
  }
  return conditions;
}

}  // namespace cuperturb
