// How the recorder fails without the program noticing.
#pragma once

#include <exception>
#include <stdexcept>

#include "injection/common/host_state.hpp"
#include "injection/common/trace_writer.hpp"

namespace cuperturb::recorder {

/// Another tool owns the process. Every other exception means that the recorder failed.
class OtherToolPresent : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work` where the program, the driver or CUPTI is the caller: an exception becomes a notice,
/// and errno is left as it was.
template <typename Work>
void shielded(const Work& work) noexcept {
  const injection::HostStateGuard guard;
  try {
    work();
  } catch (const OtherToolPresent& reason) {
    injection::append_notice(format::NoticeCode::stood_aside, reason.what());
  } catch (const std::exception& reason) {
    injection::append_notice(format::NoticeCode::failed, reason.what());
  } catch (...) {
    injection::append_notice(format::NoticeCode::failed, "an unknown exception was thrown");
  }
}

}  // namespace cuperturb::recorder
