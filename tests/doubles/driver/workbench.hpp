// What every test program on the driver double needs.
#pragma once

#include <cuda.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/doubles/driver/simulated_gpu.hpp"

namespace cuperturb::doubles {

inline constexpr std::uint64_t millisecond_ns = 1'000'000;

inline void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    std::fprintf(stderr, "a driver call failed with error %d\n", result);
    std::exit(EXIT_FAILURE);
  }
}

/// An initialized driver with a current context, a module and four non-blocking streams.
struct Workbench {
  static constexpr unsigned threads_per_block = 32;

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction spin_kernel = nullptr;
  std::array<CUstream, 4> streams{};

  Workbench() {
    check(cuInit(0));
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoadData(&module, ""));
    spin_kernel = kernel("spin");
    for (CUstream& stream : streams) {
      check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    }
  }

  [[nodiscard]] CUfunction kernel(const char* name) const {
    CUfunction function = nullptr;
    check(cuModuleGetFunction(&function, module, name));
    return function;
  }

  template <typename... Parameters>
  static void launch(CUfunction function, unsigned blocks, CUstream stream, Parameters... values) {
    std::array<void*, sizeof...(values)> parameters{&values...};
    check(cuLaunchKernel(function, blocks, 1, 1, threads_per_block, 1, 1, 0, stream,
                         parameters.data(), nullptr));
  }

  void spin(CUstream stream, std::uint64_t duration_ns, unsigned blocks = 1) const {
    launch(spin_kernel, blocks, stream, duration_ns);
  }
};

}  // namespace cuperturb::doubles
