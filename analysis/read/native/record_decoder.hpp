#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/read/native/nvtx_ranges.hpp"
#include "analysis/read/native/record_walk.hpp"
#include "analysis/read/native/trace_clock.hpp"

namespace cuperturb {

/// Turns the raw records of a native trace into a ProcessTrace.
class RecordDecoder {
 public:
  /// Threads share names, so all `names` are learnt before any other record is decoded.
  RecordDecoder(ProcessTrace& trace, const TraceClock& clock, std::span<const RawRecord> names);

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
  void add(const format::HostProbeRecord& record, std::string_view tail);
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
  /// A key can be used again for another name, so each has its names by their ticks.
  std::map<std::pair<format::NameSpace, std::uint64_t>, std::map<std::uint64_t, NameId>> names_;
  std::unordered_map<std::uint32_t, NamedSpan> range_beginnings_;
  std::unordered_map<std::uint32_t, Nanoseconds> range_ends_;
  std::vector<NvtxEvent> nvtx_events_;
};

}  // namespace cuperturb
