// The canary's two kernels, as PTX so that the driver compiles them for any GPU.
#pragma once

#include <cstdint>

namespace cuperturb::witness {

/// In host memory that the GPU can reach, so the host can look without a driver call.
struct Meeting {
  enum Outcome : std::uint32_t { waiting = 0, met = 1, gave_up = 2 };
  std::uint32_t flag;
  std::uint32_t outcome;
};

inline constexpr const char* waiting_kernel_name = "cuperturb_canary_wait";
inline constexpr const char* signalling_kernel_name = "cuperturb_canary_signal";

inline constexpr const char* canary_ptx = R"(
.version 6.0
.target sm_50
.address_size 64

.visible .entry cuperturb_canary_wait(.param .u64 meeting, .param .u64 patience_ns) {
  .reg .pred %seen, %in_time;
  .reg .u32 %flag, %outcome;
  .reg .u64 %meeting, %deadline, %now;
  ld.param.u64 %meeting, [meeting];
  ld.param.u64 %deadline, [patience_ns];
  mov.u64 %now, %globaltimer;
  add.u64 %deadline, %deadline, %now;
look:
  mov.u64 %now, %globaltimer;
  ld.volatile.global.u32 %flag, [%meeting];
  setp.ne.u32 %seen, %flag, 0;
  setp.lt.and.u64 %in_time, %now, %deadline, !%seen;
  @%in_time bra look;
  selp.u32 %outcome, 1, 2, %seen;
  st.volatile.global.u32 [%meeting+4], %outcome;
  membar.sys;
  ret;
}

.visible .entry cuperturb_canary_signal(.param .u64 meeting) {
  .reg .u64 %meeting;
  ld.param.u64 %meeting, [meeting];
  st.volatile.global.u32 [%meeting], 1;
  membar.sys;
  ret;
}
)";

}  // namespace cuperturb::witness
