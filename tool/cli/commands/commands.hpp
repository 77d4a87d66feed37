// Each command takes the words after its name. They throw InputError for bad usage or input.
#pragma once

#include "tool/cli/command_line.hpp"
#include "tool/formats/exit_status.hpp"

namespace cuperturb {

ExitStatus run_command(const Arguments& arguments);
ExitStatus record_command(const Arguments& arguments);
ExitStatus report_command(const Arguments& arguments);
ExitStatus compare_command(const Arguments& arguments);
ExitStatus correct_command(const Arguments& arguments);
ExitStatus suite_command(const Arguments& arguments);
ExitStatus doctor_command(const Arguments& arguments);
ExitStatus demo_command(const Arguments& arguments);
/// Internal. It ends with its rank's exit status, whatever that is.
ExitStatus agent_command(const Arguments& arguments);

}  // namespace cuperturb
