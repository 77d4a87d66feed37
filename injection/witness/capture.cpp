#include "injection/witness/capture.hpp"

#include "cuperturb/trace_format.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {
namespace {

constinit DriverCall stream_is_capturing("cuStreamIsCapturing");

}  // namespace

void note_capture_begun() {
  ++capture_detail::open_captures;
}

void note_capture_ended() {
  --capture_detail::open_captures;
}

bool is_capturing(Word stream) {
  if (!is_any_capture_open() || stream == 0 || stream == format::legacy_stream) {
    return false;
  }
  int status = 0;  // Stays zero only if there is no capture, not even an invalidated one.
  return stream_is_capturing(stream, &status) == Result::success && status != 0;
}

}  // namespace cuperturb::witness
