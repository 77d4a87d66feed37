#include "tool/machine/installation.hpp"

#include <fmt/core.h>

#include "cuperturb/error.hpp"

namespace cuperturb::installation {
namespace {

std::filesystem::path root() {
  return program().parent_path().parent_path();
}

}  // namespace

std::filesystem::path program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path witness() {
  return root() / CUPERTURB_LIBRARY_DIR / "libcuperturb_witness.so";
}

std::filesystem::path recorder() {
  return root() / CUPERTURB_LIBRARY_DIR / "libcuperturb_recorder.so";
}

std::filesystem::path workload(const std::string& name) {
  return root() / CUPERTURB_WORKLOAD_DIR / name;
}

std::filesystem::path workloads() {
  return workload("workloads");
}

std::filesystem::path recordings() {
  return root() / CUPERTURB_DATA_DIR / "recordings";
}

std::filesystem::path torch_hook() {
  return root() / CUPERTURB_DATA_DIR / "torch";
}

void require_witness() {
  if (!std::filesystem::exists(witness())) {
    throw InputError(fmt::format(
        "{} is missing; move the whole install tree, not the program alone", witness().string()));
  }
}

void require_recorder() {
  if (!std::filesystem::exists(recorder())) {
    throw InputError(
        fmt::format("the recorder ({}) is missing; build cuperturb where the CUDA "
                    "Toolkit and CUPTI are installed",
                    recorder().string()));
  }
}

}  // namespace cuperturb::installation
