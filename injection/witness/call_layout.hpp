// The vocabulary of entry_points.def: what a driver function does, and where its facts lie.
#pragma once

#include <cstddef>
#include <functional>
#include <numeric>

#include "cuperturb/trace_format.hpp"
#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

using Reader = Word (*)(const Arguments&);

/// What the witness must do about a call, besides recording it.
enum class Effect : std::uint8_t {
  none,
  finds_function,  ///< cuGetProcAddress, which is not recorded.
  loads_tools,
  creates_stream,  ///< Stored through the first argument.
  destroys_stream,
  ends_context,
  begins_capture,
  ends_capture,
  names_kernel,    ///< Stored through the first argument; the name is the third.
  derives_kernel,  ///< Stored through the first argument, without a name.
  unloads_kernels,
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

  [[nodiscard]] constexpr CallLayout on(Reader reader) const {
    return {kind, flags, effect, true, reader, subject, amount};
  }
  [[nodiscard]] constexpr CallLayout of(Reader reader) const {
    return {kind, flags, effect, has_stream, stream, reader, amount};
  }
  [[nodiscard]] constexpr CallLayout sized(Reader reader) const {
    return {kind, flags, effect, has_stream, stream, subject, reader};
  }
  [[nodiscard]] constexpr CallLayout that(Effect what) const {
    return {kind, flags, what, has_stream, stream, subject, amount};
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
inline constexpr CallLayout allocate{Kind::allocate};
inline constexpr CallLayout release{Kind::release};
inline constexpr CallLayout module_load{Kind::module_load};
inline constexpr auto stream_create = CallLayout{Kind::stream_create}.that(Effect::creates_stream);
inline constexpr CallLayout initialize{Kind::initialize};
inline constexpr CallLayout profiler_start{Kind::profiler_start};
inline constexpr CallLayout profiler_stop{Kind::profiler_stop};

}  // namespace layouts
}  // namespace cuperturb::witness
