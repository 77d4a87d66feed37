#include "workloads/program/part.hpp"

#include <exception>
#include <iostream>

#include "workloads/common/cuda_check.hpp"
#include "workloads/common/host_cpu.hpp"

namespace cuperturb::workloads {

Part::Part(const Listing& listing, const std::vector<std::string>& arguments)
    : listing_(&listing), workload_(listing.create()) {
  Options options(listing.name, listing.summary);
  workload_->add_options(options);
  if (options.parse(arguments) == Options::Request::help) {
    help_ = options.help();
  }
}

void Part::start_cuda() const {
  workload_->set_environment();
  open_gpu();
}

void Part::run() {
  Figures figures;
  try {
    workload_->run(figures);
  } catch (...) {
    std::cout << figures.text() << std::flush;
    // Else the next part's first launch would report this part's error as its own.
    cudaGetLastError();
    throw;
  }
  figures.add_count("allowed_cpus", count_allowed_cpus(), "CPUs");
  std::cout << figures.text() << std::flush;
}

ExitStatus report_failure(const std::string& subject, const std::function<void()>& action) {
  try {
    action();
    return ExitStatus::success;
  } catch (const std::exception& error) {
    std::cerr << subject << ": " << error.what() << '\n';
    const auto* failure = dynamic_cast<const Failure*>(&error);
    return failure != nullptr ? failure->status() : ExitStatus::failed;
  }
}

}  // namespace cuperturb::workloads
