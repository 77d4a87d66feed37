// How a workload ends when it cannot succeed.
#pragma once

#include <stdexcept>
#include <string>

namespace cuperturb::workloads {

enum class ExitStatus {
  success = 0,
  failed = 1,
  bad_usage = 2,
  no_gpu = 77,  ///< Or none that can run the workload. Test harnesses read it as "skipped".
};

class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, ExitStatus status = ExitStatus::failed)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

}  // namespace cuperturb::workloads
