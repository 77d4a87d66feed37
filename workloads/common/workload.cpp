#include "workloads/common/workload.hpp"

#include <exception>
#include <iostream>

#include "workloads/common/cuda_check.hpp"
#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {

int run_workload(const Options& options, int argc, char** argv,
                 const std::function<void(Figures&)>& body) {
  Figures figures;
  const auto finish = [&](ExitStatus status, const char* problem = nullptr) {
    std::cout << figures.text() << std::flush;
    if (problem != nullptr) {
      std::cerr << options.workload() << ": " << problem << '\n';
    }
    return static_cast<int>(status);
  };
  try {
    if (options.parse({argv + 1, argv + argc}) == Options::Request::help) {
      std::cout << options.help();
    } else {
      open_gpu();
      body(figures);
    }
    return finish(ExitStatus::success);
  } catch (const Failure& failure) {
    return finish(failure.status(), failure.what());
  } catch (const std::exception& error) {
    return finish(ExitStatus::failed, error.what());
  }
}

}  // namespace cuperturb::workloads
