// The one place that knows CUPTI's record layouts.
#pragma once

#include <cupti.h>

#include <string_view>
#include <variant>

#include "cuperturb/trace_format.hpp"

namespace cuperturb::recorder {

struct PlainRecord {
  /// Holds nothing for a record that the trace has no use for. An ApiRecord's `api` is CUPTI's
  /// callback id, and an OperationRecord's `name` is not yet set.
  std::variant<std::monostate, format::OperationRecord, format::ApiRecord, format::GpuWaitRecord,
               format::MarkerRecord, format::OverheadRecord, format::DeviceRecord,
               format::StreamRecord>
      fields;
  /// The kernel's name, or the record's tail. CUPTI owns it.
  std::string_view text{};
};

PlainRecord convert_activity(const CUpti_Activity& activity);

/// False for an empty slot, and for a record whose end is not filled in yet.
bool is_finished(const CUpti_Activity& activity);

}  // namespace cuperturb::recorder
