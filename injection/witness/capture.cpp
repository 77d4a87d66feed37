#include "injection/witness/capture.hpp"

#include <atomic>

#include "cuperturb/trace_format.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {
namespace {

constinit std::atomic<int> open_captures{0};
constinit DriverCall stream_is_capturing("cuStreamIsCapturing");

}  // namespace

void note_capture_begun() {
  ++open_captures;
}

void note_capture_ended() {
  --open_captures;
}

bool is_any_capture_open() {
  return open_captures.load(std::memory_order_relaxed) > 0;
}

bool is_capturing(Word stream) {
  if (!is_any_capture_open() || stream == 0 || stream == format::legacy_stream) {
    return false;
  }
  int status = 0;  // Stays zero only if there is no capture, not even an invalidated one.
  return stream_is_capturing(stream, &status) == Result::success && status != 0;
}

}  // namespace cuperturb::witness
