// The fields of Kineto's JSON that matter here. Others are passed over without being checked:
// Kineto writes some, such as a bandwidth of inf, that are no JSON.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/timeline.hpp"
#include "analysis/read/profiles/json_splitter.hpp"

namespace cuperturb {

enum class KinetoCategory : std::uint8_t {
  other,
  framework,  ///< PyTorch's own work on the CPU.
  kernel,
  copy,
  memset,
  call,
  wait,
  annotation,
  overhead,
};

struct KinetoEvent {
  KinetoCategory category = KinetoCategory::other;
  std::string_view name;  ///< Valid until the next event is parsed.
  std::optional<Nanoseconds> begin;
  std::optional<Nanoseconds> duration;
  std::uint32_t pid = 0;
  std::optional<std::uint32_t> tid;

  std::optional<std::uint32_t> device;
  std::optional<std::uint32_t> stream;
  std::uint32_t correlation = 0;
  std::uint32_t callback_id = 0;
  std::uint64_t bytes = 0;
  std::uint64_t blocks = 0;
  std::uint64_t threads_per_block = 0;
  std::uint64_t registers_per_thread = 0;
  std::uint64_t shared_bytes = 0;
  std::optional<std::uint32_t> awaited_event;
  std::uint32_t awaited_stream = 0;
  std::uint32_t awaited_correlation = 0;  ///< Of the call that recorded the event.
};

/// What stands around the events.
struct KinetoHeader {
  std::vector<Device> devices;
  std::optional<int> rank;
  Nanoseconds base_time = 0;
};

/// For one thread.
class KinetoParser {
 public:
  KinetoParser();
  ~KinetoParser();

  /// Empty if the event is no JSON. Bytes that JSON does not allow are replaced in the batch.
  std::optional<KinetoEvent> event(EventBatch& batch, EventBatch::Extent extent);
  /// As much as can be read.
  KinetoHeader header(std::string text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cuperturb
