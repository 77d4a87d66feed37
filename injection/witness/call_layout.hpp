// The vocabulary of entry_points.def: what a driver function does, and where its facts lie.
#pragma once

#include <cstddef>
#include <functional>
#include <numeric>

#include <algorithm>
#include "cuperturb/trace_format.hpp"
#include "injection/witness/device_state.hpp"
#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

using Reader = Word (*)(const Arguments&);

/// What the witness must do about a call, besides recording it.
enum class Effect : std::uint8_t {
  none,
  finds_function,  ///< cuGetProcAddress, which is not recorded.
  loads_tools,
  switches_context,  ///< It is not recorded, but the new context is.
  creates_context,
  creates_stream,  ///< Stored through the first argument.
  destroys_stream,
  ends_context,
  begins_capture,
  ends_capture,
  names_kernel,    ///< Stored through the first argument; the name is the third.
  derives_kernel,  ///< Stored through the first argument, without a name.
  unloads_kernels,
  instantiates_graph,  ///< Stored through the first argument, from the second.
};

inline Word nothing(const Arguments& /*arguments*/) {
  return 0;
}

struct CallLayout {
  format::CallKind kind = format::CallKind::other;
  std::uint8_t flags = 0;
  Effect effect = Effect::none;
  bool has_stream = false;
  Reader stream = nothing;
  Reader subject = nothing;
  Reader amount = nothing;
  /// For a synchronous copy: not zero if it touches no host memory, and so does not wait.
  Reader stays_on_device = nothing;

  template <typename Value>
  [[nodiscard]] constexpr CallLayout with(Value CallLayout::*member, Value value) const {
    CallLayout changed = *this;
    changed.*member = value;
    return changed;
  }
  [[nodiscard]] constexpr CallLayout on(Reader reader) const {
    return with(&CallLayout::has_stream, true).with(&CallLayout::stream, reader);
  }
  [[nodiscard]] constexpr CallLayout of(Reader reader) const {
    return with(&CallLayout::subject, reader);
  }
  [[nodiscard]] constexpr CallLayout sized(Reader reader) const {
    return with(&CallLayout::amount, reader);
  }
  [[nodiscard]] constexpr CallLayout unless(Reader reader) const {
    return with(&CallLayout::stays_on_device, reader);
  }
  [[nodiscard]] constexpr CallLayout that(Effect what) const {
    return with(&CallLayout::effect, what);
  }
};

namespace layouts {

template <std::size_t Index>
Word arg(const Arguments& arguments) {
  return std::get<Index>(arguments);
}

template <std::size_t Index>
Word arg32(const Arguments& arguments) {
  return low_half(std::get<Index>(arguments));
}

inline Word default_stream(const Arguments& /*arguments*/) {
  return 0;
}

inline Word every_stream(const Arguments& /*arguments*/) {
  return format::every_stream;
}

template <Word ElementBytes, std::size_t... Indices>
Word product(const Arguments& arguments) {
  return (ElementBytes * ... * std::get<Indices>(arguments));
}

template <typename Numbers>
Word volume(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), Word{1}, std::multiplies{});
}

/// The driver answers a null pointer with an error, so reading it must not crash first.
template <typename Structure>
Structure structure_at(Word address) {
  return address == 0 ? Structure{} : *pointer_in<const Structure>(address);
}

template <typename Copy>
Word extent(const Arguments& arguments) {
  return volume(structure_at<Copy>(arguments[0]).extent);
}

inline Word device_addresses(const Arguments& arguments) {
  return to_word(is_device_memory(arguments[0]) && is_device_memory(arguments[1]));
}

template <typename Copy>
Word device_sides(const Arguments& arguments) {
  return to_word(std::ranges::all_of(structure_at<Copy>(arguments[0]).sides, [](auto& side) {
    return side.type == MemoryType::unified
               ? is_device_memory(side.device)
               : side.type == MemoryType::device || side.type == MemoryType::array;
  }));
}

template <std::size_t Sizes, std::size_t Count>
Word sum(const Arguments& arguments) {
  const auto* const sizes = pointer_in<const Word>(arguments[Sizes]);
  return sizes == nullptr ? 0 : std::accumulate(sizes, sizes + arguments[Count], Word{0});
}

inline Word batch_extents(const Arguments& arguments) {
  const auto* const copies = pointer_in<const BatchedCopy3d>(arguments[1]);
  Word total = 0;
  for (Word index = 0; copies != nullptr && index < arguments[0]; ++index) {
    total += volume(copies[index].extent);
  }
  return total;
}

inline Word shape(const Arguments& a) {
  return format::launch_shape(low_half(a[1]) * low_half(a[2]) * low_half(a[3]),
                              low_half(a[4]) * low_half(a[5]) * low_half(a[6]));
}

/// The oldest launches do not say how many threads a block has.
inline Word grid_shape(const Arguments& arguments) {
  return format::launch_shape(low_half(arguments[1]) * low_half(arguments[2]), 0);
}

inline Word shape_of(const LaunchConfig& config) {
  return format::launch_shape(volume(config.grid), volume(config.block));
}

inline Word config_shape(const Arguments& arguments) {
  return shape_of(structure_at<LaunchConfig>(arguments[0]));
}

inline Word config_stream(const Arguments& arguments) {
  return structure_at<LaunchConfig>(arguments[0]).stream;
}

inline Word first_device_function(const Arguments& arguments) {
  return structure_at<DeviceLaunch>(arguments[0]).function;
}

inline Word first_device_shape(const Arguments& arguments) {
  return shape_of(structure_at<DeviceLaunch>(arguments[0]).config);
}

inline Word first_device_stream(const Arguments& arguments) {
  return structure_at<DeviceLaunch>(arguments[0]).config.stream;
}

using Kind = format::CallKind;

inline constexpr CallLayout other{Kind::other};
inline constexpr CallLayout launch{Kind::kernel_launch};
inline constexpr CallLayout graph_launch{Kind::graph_launch};
inline constexpr CallLayout copy{Kind::copy};
inline constexpr CallLayout fill{Kind::memset};
inline constexpr auto sync_copy =
    CallLayout{Kind::copy, format::call_synchronous}.on(default_stream);
/// Between devices a copy without a stream waits no more than one with.
inline constexpr auto device_copy = copy.on(default_stream);
inline constexpr auto sync_fill =
    CallLayout{Kind::memset, format::call_synchronous}.on(default_stream);
inline constexpr CallLayout host_function{Kind::host_function};
inline constexpr CallLayout context_wait{Kind::context_wait};
inline constexpr CallLayout stream_wait{Kind::stream_wait};
inline constexpr CallLayout stream_query{Kind::stream_wait, format::call_query};
inline constexpr CallLayout event_wait{Kind::event_wait};
inline constexpr CallLayout event_query{Kind::event_wait, format::call_query};
inline constexpr CallLayout event_record{Kind::event_record};
inline constexpr CallLayout stream_wait_event{Kind::stream_wait_event};
inline constexpr auto context_record = event_record.on(every_stream).of(arg<1>).sized(arg<0>);
inline constexpr auto context_wait_event =
    stream_wait_event.on(every_stream).of(arg<1>).sized(arg<0>);
inline constexpr CallLayout allocate{Kind::allocate};
inline constexpr CallLayout release{Kind::release};
inline constexpr CallLayout module_load{Kind::module_load};
inline constexpr auto stream_create = CallLayout{Kind::stream_create}.that(Effect::creates_stream);
inline constexpr CallLayout initialize{Kind::initialize};
inline constexpr CallLayout profiler_start{Kind::profiler_start};
inline constexpr CallLayout profiler_stop{Kind::profiler_stop};

}  // namespace layouts
}  // namespace cuperturb::witness
