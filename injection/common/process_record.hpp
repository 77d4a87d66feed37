#pragma once

namespace cuperturb::injection {

/// Says which program this process runs, and with which arguments. Not for two threads at once.
void append_process_record(bool forked) noexcept;

}  // namespace cuperturb::injection
