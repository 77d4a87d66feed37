// The NVTX side of the CUPTI double: marks, and ranges that are pushed and popped.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <cstring>
#include <vector>

#include "tests/doubles/cupti/faults.hpp"
#include "tests/doubles/cupti/records.hpp"

namespace cuperturb::doubles::cupti {
namespace {

std::atomic<std::uint32_t> last_marker_id = 0;
thread_local std::vector<std::uint32_t> open_ranges;

// As in CUPTI, the copies of the texts are never freed.
void mark(const char* text) {
  record_marker(CUPTI_ACTIVITY_FLAG_MARKER_INSTANTANEOUS, ++last_marker_id, strdup(text));
}

int push_range(const char* text) {
  record_marker(CUPTI_ACTIVITY_FLAG_MARKER_START, open_ranges.emplace_back(++last_marker_id),
                strdup(text));
  return static_cast<int>(open_ranges.size()) - 1;
}

int pop_range() {
  if (open_ranges.empty()) {
    return -1;
  }
  record_marker(CUPTI_ACTIVITY_FLAG_MARKER_END, open_ranges.back(), nullptr);
  open_ranges.pop_back();
  return static_cast<int>(open_ranges.size());
}

template <typename Function>
void install(NvtxFunctionTable table, NvtxCallbackIdCore id, Function* function) {
  *table[id] = reinterpret_cast<NvtxFunctionPointer>(function);
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
  const auto* const callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_export_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (should_fail(__func__) ||
      callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0) {
    return 0;
  }
  install(table, NVTX_CBID_CORE_MarkA, mark);
  install(table, NVTX_CBID_CORE_RangePushA, push_range);
  install(table, NVTX_CBID_CORE_RangePop, pop_range);
  return 1;
}

}  // namespace cuperturb::doubles::cupti
