// An NVTX tool that prints each call, with the handles and ids that come back to it.
// NVTX_TOOL_HABIT may be "refuses", or "partial" for a tool that registers no strings.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

using Word = std::uint64_t;

constexpr Word wide_bit = Word{1} << 40U;
constexpr unsigned first_domain_id = 100;

/// `Id` is the callback's, counted from first_domain_id in the second group.
template <unsigned Id>
Word report(Word first, Word second) {
  static Word calls = 0;
  Word handle = 0;
  if (Id == NVTX_CBID_CORE_RangeEnd) {
    handle = first;
  } else if (Id == first_domain_id + NVTX_CBID_CORE2_DomainRangeEnd) {
    handle = first + second;
  } else if (Id == first_domain_id + NVTX_CBID_CORE2_DomainRangePushEx) {
    const auto* const attributes = reinterpret_cast<const nvtxEventAttributes_t*>(second);
    handle = attributes->messageType == NVTX_MESSAGE_TYPE_REGISTERED
                 ? reinterpret_cast<Word>(attributes->message.registered)
                 : 0;
  }
  std::printf("tool %u %" PRIu64 "\n", Id, handle);
  return wide_bit + Word{Id} * 100 + ++calls;
}

template <unsigned Base, unsigned... Ids>
void install(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule group) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  callbacks.GetModuleFunctionTable(group, &table, &size);
  ((*table[Ids] = reinterpret_cast<NvtxFunctionPointer>(&report<Base + Ids>)), ...);
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
  const char* const setting = std::getenv("NVTX_TOOL_HABIT");
  const std::string_view habit = setting != nullptr ? setting : "";
  const auto& callbacks =
      *static_cast<const NvtxExportTableCallbacks*>(get_export_table(NVTX_ETID_CALLBACKS));
  install<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12>(callbacks, NVTX_CB_MODULE_CORE);
  install<first_domain_id, 1, 2, 3, 4, 5, 12>(callbacks, NVTX_CB_MODULE_CORE2);
  if (habit != "partial") {
    install<first_domain_id, 10, 11>(callbacks, NVTX_CB_MODULE_CORE2);
  }
  return habit == "refuses" ? 0 : 1;
}
