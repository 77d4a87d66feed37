#include "injection/witness/wrappers.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/usual_call.hpp"

namespace cuperturb::witness {
namespace {

/// The driver's export and cuGetProcAddress's answer may differ.
constexpr std::size_t own_wrappers_of_an_entry = 2;
constexpr std::size_t own_wrapper_count = own_wrappers_of_an_entry * entry_count;
/// These serve any entry, without its short cut. They are enough for one more interposer.
constexpr std::size_t spare_wrapper_count = entry_count;

/// `entry` is stored last, and never changes again.
struct Binding {
  std::atomic<const Entry*> entry;
  DriverFunction target;
  Watcher watcher;
};

constinit std::array<std::atomic<DriverFunction>, own_wrapper_count> own_targets{};
constinit std::array<Binding, spare_wrapper_count> bindings{};
constinit std::atomic<std::size_t> claimed_bindings{0};

template <std::size_t Index>
[[gnu::flatten]] Result own_wrapper(CUPERTURB_DRIVER_PARAMETERS) {
  return watch_entry<static_cast<EntryId>(Index / own_wrappers_of_an_entry)>(
      std::get<Index>(own_targets).load(std::memory_order_relaxed), __builtin_return_address(0),
      CUPERTURB_DRIVER_ARGUMENTS);
}

template <std::size_t Index>
Result spare_wrapper(CUPERTURB_DRIVER_PARAMETERS) {
  const Binding& binding = std::get<Index>(bindings);
  return binding.watcher(*binding.entry.load(std::memory_order_relaxed), binding.target,
                         {CUPERTURB_DRIVER_ARGUMENTS}, __builtin_return_address(0));
}

constexpr auto own_wrappers = []<std::size_t... Indices>(std::index_sequence<Indices...>) {
  return std::array<DriverFunction, own_wrapper_count>{own_wrapper<Indices>...};
}
(std::make_index_sequence<own_wrapper_count>{});

constexpr auto spare_wrappers = []<std::size_t... Indices>(std::index_sequence<Indices...>) {
  return std::array<DriverFunction, spare_wrapper_count>{spare_wrapper<Indices>...};
}
(std::make_index_sequence<spare_wrapper_count>{});

DriverFunction own_wrapper_for(const Entry& entry, DriverFunction target) {
  for (std::size_t number = 0; number < own_wrappers_of_an_entry; ++number) {
    const std::size_t index = entry.index * own_wrappers_of_an_entry + number;
    DriverFunction bound = nullptr;
    if (own_targets[index].compare_exchange_strong(bound, target) || bound == target) {
      return own_wrappers[index];
    }
  }
  return nullptr;
}

/// When all are taken, the target goes unwrapped.
DriverFunction spare_wrapper_for(const Entry& entry, DriverFunction target, Watcher watcher) {
  for (std::size_t index = 0; index < std::min(claimed_bindings.load(), spare_wrapper_count);
       ++index) {
    if (bindings[index].entry == &entry && bindings[index].target == target) {
      return spare_wrappers[index];
    }
  }
  const std::size_t index = claimed_bindings++;
  if (index == spare_wrapper_count) {
    injection::append_notice(format::NoticeCode::failed,
                             "too many versions of the driver's functions; some go unrecorded");
  }
  if (index >= spare_wrapper_count) {
    return target;
  }
  bindings[index].target = target;
  bindings[index].watcher = watcher;
  bindings[index].entry = &entry;
  return spare_wrappers[index];
}

}  // namespace

void* wrapper_for(const Entry& entry, void* target) {
  if (is_in_witness(target)) {
    return target;
  }
  const auto function = reinterpret_cast<DriverFunction>(target);
  const DriverFunction own = own_wrapper_for(entry, function);
  return reinterpret_cast<void*>(own != nullptr ? own
                                                : spare_wrapper_for(entry, function, watch_call));
}

void* wrapper_calling(Watcher watcher, const Entry& entry, void* target) {
  return reinterpret_cast<void*>(
      spare_wrapper_for(entry, reinterpret_cast<DriverFunction>(target), watcher));
}

}  // namespace cuperturb::witness
