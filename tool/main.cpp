#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <exception>

#include "analysis/study/secrets.hpp"
#include "cuperturb/error.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {
namespace {

struct Command {
  const char* name;
  const char* purpose;
  ExitStatus (*run)(const Arguments&);
};

constexpr std::array commands{
    Command{"run", "run a program with and without a profiler, and say what changed", run_command},
    Command{"record", "record one GPU timeline of a program", record_command},
    Command{"report", "report on a stored experiment, suite result or trace", report_command},
    Command{"compare", "say what changed between two traces, results or fleets", compare_command},
    Command{"correct", "write a profile as it would be without the profiler", correct_command},
    Command{"suite", "run the bundled workloads under each profiler", suite_command},
    Command{"doctor", "say what works on this machine, and how to fix the rest", doctor_command},
    Command{"demo", "show what cuperturb finds, live or from recordings", demo_command},
};

void print_overview() {
  fmt::print(
      "cuperturb tells whether a profiler changes how a CUDA program runs.\n\n"
      "Usage: cuperturb COMMAND [OPTION]...\n\n");
  for (const Command& command : commands) {
    fmt::print("  {:<9}{}\n", command.name, command.purpose);
  }
  fmt::print(
      "\nExample: cuperturb run -p cupti-serial -- ./my-program\n"
      "'cuperturb COMMAND --help' lists a command's options.\n");
}

ExitStatus dispatch(const Arguments& arguments) {
  if (arguments.empty()) {
    throw InputError("no command given; 'cuperturb --help' lists them");
  }
  const std::string& name = arguments.front();
  if (name == "--help" || name == "-h" || name == "help") {
    print_overview();
    return ExitStatus::finished;
  }
  if (name == "--version") {
    fmt::print("cuperturb {}\n", CUPERTURB_VERSION);
    return ExitStatus::finished;
  }
  if (name == "agent") {
    return agent_command({arguments.begin() + 1, arguments.end()});
  }
  for (const Command& command : commands) {
    if (name == command.name) {
      return command.run({arguments.begin() + 1, arguments.end()});
    }
  }
  throw InputError(fmt::format("unknown {} '{}'; 'cuperturb --help' lists the commands",
                               name.starts_with('-') ? "option" : "command", name));
}

}  // namespace
}  // namespace cuperturb

int main(int argc, char** argv) {
  try {
    const auto status = cuperturb::dispatch({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw cuperturb::InputError("cannot write to standard output");
    }
    return static_cast<int>(status);
  } catch (const cuperturb::Interrupted&) {
    return static_cast<int>(cuperturb::ExitStatus::interrupted);
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "cuperturb: %s\n",
                 cuperturb::printable(cuperturb::masked(problem.what())).c_str());
    return static_cast<int>(cuperturb::ExitStatus::bad_input);
  }
}
