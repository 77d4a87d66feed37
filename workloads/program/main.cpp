// One program for all workloads. Started by a workload's name, through a link, it is that workload.
#include <filesystem>
#include <iostream>

#include "workloads/program/catalog.hpp"
#include "workloads/program/part.hpp"
#include "workloads/program/part_sequence.hpp"

namespace cuperturb::workloads {
namespace {

constexpr const char* usage = R"(Usage: workloads 'NAME [OPTION]...'...
       workloads --as NAME [OPTION]...
       workloads --list
Runs the named workloads one after another, in one process. With --as it is that workload alone,
as it is when started through a link of that name.

--list prints each workload's name, whether it can share a process, the cause it shows and what it
does. 'NAME --help' prints its options.

Exit status: 0 success, 1 a wrong result or a CUDA error, 2 bad usage, 77 no GPU.
)";

void print_list() {
  for (const Listing& listing : catalog()) {
    std::cout << listing.name << '\t' << (listing.sharing == Sharing::alone ? "alone" : "shared")
              << '\t' << (listing.shows_cause ? listing.name : "-") << '\t' << listing.summary
              << '\n';
  }
}

ExitStatus run_as_workload(const Listing& listing, const std::vector<std::string>& arguments) {
  return report_failure(listing.name, [&] {
    Part part(listing, arguments);
    if (part.help().empty()) {
      part.start_cuda();
      part.run();
    } else {
      std::cout << part.help();
    }
  });
}

ExitStatus run_as_collection(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    std::cerr << usage;
    return ExitStatus::bad_usage;
  }
  if (arguments.front() == "--help" || arguments.front() == "-h") {
    std::cout << usage;
    return ExitStatus::success;
  }
  if (arguments == std::vector<std::string>{"--list"}) {
    print_list();
    return ExitStatus::success;
  }
  ExitStatus of_parts = ExitStatus::success;
  const ExitStatus own = report_failure("workloads", [&] {
    of_parts = arguments.size() > 1 && arguments.front() == "--as"
                   ? run_as_workload(require_listing(arguments[1]),
                                     {arguments.begin() + 2, arguments.end()})
                   : run_parts(arguments);
  });
  return own != ExitStatus::success ? own : of_parts;
}

}  // namespace
}  // namespace cuperturb::workloads

int main(int argc, char** argv) {
  using namespace cuperturb::workloads;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Listing* listing = find_listing(std::filesystem::path(argv[0]).filename().string());
  return static_cast<int>(listing != nullptr ? run_as_workload(*listing, arguments)
                                             : run_as_collection(arguments));
}
