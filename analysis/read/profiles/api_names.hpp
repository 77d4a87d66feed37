// What a CUDA call does, told from its name.
#pragma once

#include <cstdint>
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

}  // namespace cuperturb
