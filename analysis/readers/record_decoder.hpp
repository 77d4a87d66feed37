#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/readers/nvtx_ranges.hpp"
#include "analysis/readers/record_walk.hpp"
#include "analysis/readers/trace_clock.hpp"

namespace cuperturb {

/// Turns the raw records of a native trace into a ProcessTrace.
class RecordDecoder {
 public:
  RecordDecoder(ProcessTrace& trace, const TraceClock& clock) : trace_(trace), clock_(clock) {}

  /// Threads share names, so every record passes through here before any goes to decode().
  void learn_name(const RawRecord& raw);
  void decode(const RawRecord& raw);
  /// Pairs up the edges of ranges and sorts the lists.
  void finish();

 private:
  template <typename Record>
  void decode_as(const RawRecord& raw);

  void add(const format::NameRecord& record, std::string_view tail);
  void add(const format::ProcessRecord& record, std::string_view tail);
  void add(const format::NoticeRecord& record, std::string_view tail);
  void add(const format::CallRecord& record, std::string_view tail);
  void add(const format::ThreadRecord& record, std::string_view tail);
  void add(const format::AffinityRecord& record, std::string_view tail);
  void add(const format::CanaryRecord& record, std::string_view tail);
  void add(const format::NvtxRecord& record, std::string_view tail);
  void add(const format::OperationRecord& record, std::string_view tail);
  void add(const format::ApiRecord& record, std::string_view tail);
  void add(const format::GpuWaitRecord& record, std::string_view tail);
  void add(const format::MarkerRecord& record, std::string_view tail);
  void add(const format::OverheadRecord& record, std::string_view tail);
  void add(const format::DeviceRecord& record, std::string_view tail);
  void add(const format::StreamRecord& record, std::string_view tail);

  [[nodiscard]] NameId name_at(format::NameSpace space, std::uint64_t key,
                               std::uint64_t ticks) const;

  ProcessTrace& trace_;
  const TraceClock& clock_;
  std::uint32_t thread_ = 0;  // of the record in hand
  std::map<std::tuple<format::NameSpace, std::uint64_t, std::uint64_t>, NameId> names_;
  std::unordered_map<std::uint32_t, NamedSpan> range_beginnings_;
  std::unordered_map<std::uint32_t, Nanoseconds> range_ends_;
  std::vector<NvtxEvent> nvtx_events_;
};

}  // namespace cuperturb
