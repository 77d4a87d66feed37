#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <utility>

namespace cuperturb::witness {

/// A few plain functions that each call `Wrap(target, arguments...)` with a target of their own,
/// for callers that pass no context.
template <typename Function, auto Wrap>
class BoundWrappers;

template <typename Returned, typename... Parameters, auto Wrap>
class BoundWrappers<Returned (*)(Parameters...), Wrap> {
 public:
  using Function = Returned (*)(Parameters...);

  /// `target` must not be null. When all wrappers are taken, it goes unwrapped.
  static Function around(Function target) {
    return claim(target, std::make_index_sequence<count>{});
  }

 private:
  static constexpr std::size_t count = 6;

  template <std::size_t Index>
  static Returned call(Parameters... arguments) {
    return Wrap(std::get<Index>(targets).load(std::memory_order_relaxed), arguments...);
  }

  template <std::size_t... Indices>
  static Function claim(Function target, std::index_sequence<Indices...> /*all*/) {
    constexpr std::array<Function, count> wrappers{call<Indices>...};
    for (std::size_t index = 0; index < count; ++index) {
      Function bound = nullptr;
      if (targets[index].compare_exchange_strong(bound, target) || bound == target) {
        return wrappers[index];
      }
    }
    return target;
  }

  static inline constinit std::array<std::atomic<Function>, count> targets{};
};

}  // namespace cuperturb::witness
