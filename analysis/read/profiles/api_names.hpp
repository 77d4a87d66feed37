// CUDA's functions: their names, and what each does.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

enum class CaptureEdge : std::uint8_t { none, begin, end };

struct ApiMeaning {
  CallKind kind = CallKind::other;
  std::uint8_t flags = 0;  ///< format::call_synchronous or format::call_query.
  CaptureEdge capture = CaptureEdge::none;
  bool is_driver = false;
  /// It is known to submit nothing, and to change nothing about the calls around it.
  bool is_bystander = false;
};

/// Without the endings that tell versions and default streams apart: "cudaMemcpy_ptds_v7000" is
/// "cudaMemcpy".
[[nodiscard]] std::string_view plain_api_name(std::string_view name);

/// Knows the runtime's and the driver's functions, and HIP's, which are named alike.
[[nodiscard]] ApiMeaning api_meaning(std::string_view name);

/// By CUPTI's number, which never changes: the name of a function that submits, waits or allocates;
/// else "runtime function 10".
[[nodiscard]] std::string runtime_function(std::uint32_t callback_id);
[[nodiscard]] std::string driver_function(std::uint32_t callback_id);

/// Whether a copy of this name touches no host memory. It then does not wait, with or without a
/// stream ("API synchronization behavior" in cuda_runtime_api.h).
[[nodiscard]] bool stays_on_device(std::string_view name);

}  // namespace cuperturb
