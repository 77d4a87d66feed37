// One workload with its options, as a part of the process.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "workloads/common/failure.hpp"
#include "workloads/common/workload.hpp"

namespace cuperturb::workloads {

class Part {
 public:
  /// Throws a `Failure` if the arguments are wrong. Leaves CUDA alone.
  Part(const Listing& listing, const std::vector<std::string>& arguments);

  [[nodiscard]] const Listing& listing() const { return *listing_; }

  /// Empty unless the arguments ask for it.
  [[nodiscard]] const std::string& help() const { return help_; }

  /// Starts CUDA, in the environment that this part needs.
  void start_cuda() const;

  /// Prints the figures, also those that came before a failure.
  void run();

 private:
  const Listing* listing_;
  std::unique_ptr<Workload> workload_;
  std::string help_;
};

/// Runs `action`. If it throws, prints "`subject`: problem" and returns the status that goes with
/// it.
ExitStatus report_failure(const std::string& subject, const std::function<void()>& action);

}  // namespace cuperturb::workloads
