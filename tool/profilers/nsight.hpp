// What the presets of Nsight Systems and Nsight Compute share.
#pragma once

#include "tool/profilers/condition.hpp"
#include "tool/profilers/tool_command.hpp"

namespace cuperturb {

/// Makes the program one that can be started. Throws InputError.
void locate_program(ToolCommand& command);

/// The words in a file of options. Throws InputError.
ToolCommand::Words words_in_file(const std::string& file);

/// Replaces the option of those `names`: every run would write the same file otherwise.
void send_output_to_run(ToolCommand& command, ToolCommand::Names names, const char* file);

/// Leaving out each option that the user gave, which is known to be safe for these two tools.
Conditions given_options(const ToolCommand& command);

}  // namespace cuperturb
