// Noticing that the program starts to use CUPTI itself, of which CUPTI tells its client nothing.
//
// A client goes unnoticed, and CUPTI refuses it, if it subscribes through a pointer or a second
// libcupti that it had before the recorder started.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {

/// Whether the witness has seen the program register for CUPTI's buffers, which needs no
/// subscription. A flush should tell, by its header, but succeeds either way.
bool has_earlier_client();

/// `reason` says who wants CUPTI.
using ClientHandler = void (*)(const std::string& reason);

/// From now on `handler` runs just before any other caller subscribes to `cupti`, registers for its
/// buffers or finalizes it. Pointers that were looked up before go straight to CUPTI. Tells
/// whether the watch is complete. Once in a process.
bool watch_for_later_clients(const SharedLibrary& cupti, ClientHandler handler);

/// Another libcupti has its own functions, so its arrival is the only sign of its client.
class CuptiCopies {
 public:
  CuptiCopies();

  /// Says which copy has been loaded since construction, if any has.
  [[nodiscard]] std::optional<std::string> describe_newcomer() const;

 private:
  std::vector<std::string> known_;
};

}  // namespace cuperturb::recorder
