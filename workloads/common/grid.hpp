// The shapes that kernels are launched in, sized to the GPU at hand.
#pragma once

namespace cuperturb::workloads {

struct Grid {
  unsigned blocks = 1;
  unsigned threads = 1;
};

/// Takes every place that the GPU has for `kernel`, in a single wave.
Grid full_grid(const void* kernel);

/// One block for each multiprocessor, so slim that four such grids fit side by side on any GPU.
/// Kernels of this shape neither fill the GPU nor leave a part of it unused.
Grid slim_grid();

}  // namespace cuperturb::workloads
