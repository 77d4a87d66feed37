#include "injection/witness/wrappers.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/watched_call.hpp"

namespace cuperturb::witness {
namespace {

/// Enough for the driver's exports, cuGetProcAddress's answers and one interposer all to differ.
constexpr std::size_t wrapper_count = 3 * entry_count;

/// `entry` is stored last, and never changes again.
struct Binding {
  std::atomic<const Entry*> entry;
  DriverFunction target;
};

constinit std::array<Binding, wrapper_count> bindings{};
constinit std::atomic<std::size_t> claimed_bindings{0};

template <std::size_t Index>
Result wrapper(CUPERTURB_DRIVER_PARAMETERS) {
  const Binding& binding = std::get<Index>(bindings);
  return watch_call(*binding.entry.load(std::memory_order_relaxed), binding.target,
                    {CUPERTURB_DRIVER_ARGUMENTS}, __builtin_return_address(0));
}

template <std::size_t... Indices>
constexpr std::array<DriverFunction, wrapper_count> make_wrappers(std::index_sequence<Indices...>) {
  return {wrapper<Indices>...};
}

constexpr auto wrappers = make_wrappers(std::make_index_sequence<wrapper_count>{});

}  // namespace

void* wrapper_for(const Entry& entry, void* target) {
  if (is_in_witness(target)) {
    return target;
  }
  const auto function = reinterpret_cast<DriverFunction>(target);
  for (std::size_t index = 0; index < std::min(claimed_bindings.load(), wrapper_count); ++index) {
    if (bindings[index].entry == &entry && bindings[index].target == function) {
      return reinterpret_cast<void*>(wrappers[index]);
    }
  }
  const std::size_t index = claimed_bindings++;
  if (index == wrapper_count) {
    injection::append_notice(format::NoticeCode::failed,
                             "too many versions of the driver's functions; some go unrecorded");
  }
  if (index >= wrapper_count) {
    return target;
  }
  bindings[index].target = function;
  bindings[index].entry = &entry;
  return reinterpret_cast<void*>(wrappers[index]);
}

}  // namespace cuperturb::witness
