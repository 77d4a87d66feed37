// What every workload gives the program that runs it.
#pragma once

#include <memory>

#include "workloads/common/figures.hpp"
#include "workloads/common/options.hpp"

namespace cuperturb::workloads {

class Workload {
 public:
  virtual ~Workload() = default;

  virtual void add_options(Options& options) = 0;

  /// Called before CUDA starts. A workload that sets a variable here must be `Sharing::alone`.
  virtual void set_environment() const {}

  /// Called with the GPU open. Waits for all its work and frees all it took. The figures it has
  /// added are printed even if it then throws.
  virtual void run(Figures& figures) = 0;
};

/// Whether a workload can be one of several parts of a process.
enum class Sharing { shared, alone };

struct Listing {
  const char* name = nullptr;
  Sharing sharing = Sharing::shared;
  bool shows_cause = false;  ///< The cause has the workload's name.
  const char* summary = nullptr;
  std::unique_ptr<Workload> (*create)() = nullptr;
};

template <typename SomeWorkload>
std::unique_ptr<Workload> create() {
  return std::make_unique<SomeWorkload>();
}

}  // namespace cuperturb::workloads
