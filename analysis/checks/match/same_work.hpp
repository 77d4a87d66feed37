// Whether two traces are of the same work, and on the same GPU.
#pragma once

#include "analysis/model/sample.hpp"

namespace cuperturb {

/// How they differ, unless they have the same kernels in the same proportions, whatever their
/// lengths.
Message difference_in_work(const Traced& before, const Traced& after);

/// Whether one has more kernels than the other, by the threshold.
[[nodiscard]] bool differ_in_length(const Traced& before, const Traced& after, double threshold);

/// Whether both name their GPU, and those are not the same model.
[[nodiscard]] bool differ_in_gpu(const Traced& before, const Traced& after);

}  // namespace cuperturb
