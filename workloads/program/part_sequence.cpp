#include "workloads/program/part_sequence.hpp"

#include <iostream>
#include <iterator>
#include <sstream>

#include "workloads/program/catalog.hpp"
#include "workloads/program/part.hpp"
#include "workloads/program/part_windows.hpp"

namespace cuperturb::workloads {
namespace {

[[noreturn]] void refuse(const std::string& problem) {
  throw Failure(problem, ExitStatus::bad_usage);
}

Part parse_part(const std::string& argument, bool has_company) {
  if (argument.find('\n') != std::string::npos) {
    refuse("a part must be on one line");
  }
  std::istringstream words(argument);
  std::string name;
  words >> name;
  if (name.starts_with('-')) {
    refuse("unexpected option " + name + "; quote a workload with its options: 'gpu-full --fix'");
  }
  const Listing& listing = require_listing(name);
  if (has_company && listing.sharing == Sharing::alone) {
    refuse(name + " sets up CUDA for the whole process, so it must be the only part");
  }
  try {
    return Part(listing, {std::istream_iterator<std::string>(words), {}});
  } catch (const Failure& failure) {
    refuse(name + ": " + failure.what());
  }
}

void run_or_skip(Part& part) {
  try {
    part.run();
  } catch (const Failure& failure) {
    if (failure.status() != ExitStatus::no_gpu) {
      throw;
    }
    std::cout << "skipped: " << failure.what() << '\n';
  }
}

}  // namespace

ExitStatus run_parts(const std::vector<std::string>& arguments) {
  const bool several = arguments.size() > 1;
  std::vector<Part> parts;
  for (const std::string& argument : arguments) {
    parts.push_back(parse_part(argument, several));
    if (!parts.back().help().empty()) {
      std::cout << parts.back().help();
      return ExitStatus::success;
    }
  }

  parts.front().start_cuda();
  ExitStatus outcome = ExitStatus::success;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    Part& part = parts[index];
    std::cout << "workload: " << arguments[index] << '\n' << std::flush;
    const std::int64_t begin_ns = trace_clock_ns();
    const ExitStatus status =
        report_failure(part.listing().name, [&] { several ? run_or_skip(part) : part.run(); });
    note_part_window(begin_ns, trace_clock_ns(), arguments[index]);
    if (outcome == ExitStatus::success) {
      outcome = status;
    }
  }
  return outcome;
}

}  // namespace cuperturb::workloads
