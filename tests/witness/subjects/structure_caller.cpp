// Makes the calls whose facts lie in structures, with the Toolkit's own declarations of them.
#include <cuda.h>

#include <array>

namespace {

template <typename Copy>
Copy copy_of(std::size_t width, std::size_t height, std::size_t depth) {
  Copy copy{};
  copy.WidthInBytes = width;
  copy.Height = height;
  if constexpr (requires { copy.Depth; }) {
    copy.Depth = depth;
  }
  return copy;
}

}  // namespace

int main() {
  auto* const stream = reinterpret_cast<CUstream>(0x50);
  auto* const function = reinterpret_cast<CUfunction>(0xF0);

  const CUlaunchConfig config{2, 3, 4, 5, 6, 7, 8, stream, nullptr, 0};
  cuLaunchKernelEx(&config, function, nullptr, nullptr);
  CUDA_LAUNCH_PARAMS launch{function, 2, 3, 4, 5, 6, 7, 8, stream, nullptr};
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  cuLaunchCooperativeKernelMultiDevice(&launch, 1, 0);

  const auto flat = copy_of<CUDA_MEMCPY2D>(3, 5, 1);
  const auto deep = copy_of<CUDA_MEMCPY3D>(3, 5, 7);
  const auto peer = copy_of<CUDA_MEMCPY3D_PEER>(3, 5, 11);
  cuMemcpy2DAsync(&flat, stream);
  cuMemcpy3DAsync(&deep, stream);
  cuMemcpy3DPeerAsync(&peer, stream);
  cuMemcpy2DAsync(nullptr, stream);

#if CUDA_VERSION >= 13000
  std::array<std::size_t, 2> sizes{100, 23};
  cuMemcpyBatchAsync(nullptr, nullptr, sizes.data(), sizes.size(), nullptr, nullptr, 0, stream);
  std::array<CUDA_MEMCPY3D_BATCH_OP, 2> batch{};
  batch[0].extent = {2, 3, 4};
  batch[1].extent = {10, 10, 10};
  cuMemcpy3DBatchAsync(batch.size(), batch.data(), 0, stream);
#endif
}
