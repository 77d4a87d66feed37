// Like a driver call's path, this takes no lock and allocates nothing.
#include "injection/witness/nvtx_calls.hpp"

#include <atomic>
#include <cstring>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/bound_wrappers.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness::nvtx {
namespace {

using format::NvtxAction;

constexpr std::size_t max_text_bytes = 512;
using TextBuffer = std::array<char, max_text_bytes>;

/// The C library's conversions would depend on the program's locale.
std::string_view to_utf8(const wchar_t* text, TextBuffer& buffer) {
  constexpr std::array<unsigned, 4> lead_bits{0x00, 0xC0, 0xE0, 0xF0};
  constexpr unsigned last_code = 0x10FFFF;
  std::size_t used = 0;
  for (; *text != 0 && used + lead_bits.size() <= buffer.size(); ++text) {
    const unsigned code = std::min(static_cast<unsigned>(*text), last_code);
    unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer[used++] = static_cast<char>(lead_bits[trailing] | (code >> (6 * trailing)));
    while (trailing-- != 0) {
      buffer[used++] = static_cast<char>(0x80U | ((code >> (6 * trailing)) & 0x3FU));
    }
  }
  return {buffer.data(), used};
}

template <typename Record>
void append_with_text(const Record& record, Text type, Word text) {
  if (text != 0 && type == Text::narrow) {
    const char* const narrow = pointer_in<const char>(text);
    injection::append(record, {narrow, strnlen(narrow, max_text_bytes)});
  } else if (text != 0 && type == Text::wide) {
    TextBuffer buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    injection::append(record, to_utf8(pointer_in<const wchar_t>(text), buffer));
  } else {
    injection::append(record);
  }
}

void record_event(format::NvtxRecord record, Text type, Word text) {
  if (type == Text::attributes) {
    const auto* const attributes = pointer_in<const EventAttributes>(text);
    const bool has_message = attributes != nullptr && attributes->bytes >= sizeof *attributes;
    type = has_message ? attributes->message_type : Text::none;
    text = has_message ? attributes->message : 0;
  }
  record.string = type == Text::registered ? text : 0;
  append_with_text(record, type, text);
  keep_ticks_mapped(record.time);
}

/// A range includes the time that the tool takes at both of its ends.
template <NvtxAction Action, Text Type, bool HasDomain>
[[gnu::noinline]] Word watch_event(Callback target, Word first, Word second) {
  constexpr bool closes = Action == NvtxAction::pop || Action == NvtxAction::end;
  const Word argument = HasDomain ? second : first;
  const std::uint64_t entered = closes ? 0 : ticks();
  const Word result = target(first, second);
  const Word range = Action == NvtxAction::start ? result
                     : Action == NvtxAction::end ? argument
                                                 : 0;
  if (!thread_serves_tool) {
    record_event({{}, Action, closes ? ticks() : entered, HasDomain ? first : 0, range, 0}, Type,
                 argument);
  }
  return result;
}

template <Text Type>
[[gnu::noinline]] Word watch_registration(Callback target, Word domain, Word text) {
  const Word handle = target(domain, text);
  if (handle != 0) {
    append_with_text(format::NameRecord{{}, format::NameSpace::nvtx_string, handle, ticks()}, Type,
                     text);
  }
  return handle;
}

template <Word Value>
Word answer(Word /*first*/, Word /*second*/) {
  return Value;
}

Word make_up_handle(Word /*first*/, Word /*second*/) {
  // Above the counters and addresses of a tool that serves another module.
  static constinit std::atomic<Word> last{Word{1} << 62U};
  return last.fetch_add(1, std::memory_order_relaxed);
}

template <Group InGroup, NvtxAction Action, Text Type = Text::none>
constexpr WatchedCallback event(unsigned id) {
  constexpr bool nests = Action == NvtxAction::push || Action == NvtxAction::pop;
  constexpr Callback plain = answer<(nests ? depth_not_tracked : 0)>;
  return {InGroup, id,
          BoundWrappers<Callback, watch_event<Action, Type, InGroup == Group::domains>>::around,
          plain, Action == NvtxAction::start ? make_up_handle : plain};
}

template <Text Type>
constexpr WatchedCallback registration(unsigned id) {
  return {Group::domains, id, BoundWrappers<Callback, watch_registration<Type>>::around, answer<0>,
          make_up_handle};
}

// Creating a domain is left alone. Libraries take a handle other than null to mean that a profiler
// is listening, and then annotate more, which would change the baseline.
constexpr std::array callbacks{
    event<Group::core, NvtxAction::mark, Text::attributes>(1),
    event<Group::core, NvtxAction::mark, Text::narrow>(2),
    event<Group::core, NvtxAction::mark, Text::wide>(3),
    event<Group::core, NvtxAction::start, Text::attributes>(4),
    event<Group::core, NvtxAction::start, Text::narrow>(5),
    event<Group::core, NvtxAction::start, Text::wide>(6),
    event<Group::core, NvtxAction::end>(7),
    event<Group::core, NvtxAction::push, Text::attributes>(8),
    event<Group::core, NvtxAction::push, Text::narrow>(9),
    event<Group::core, NvtxAction::push, Text::wide>(10),
    event<Group::core, NvtxAction::pop>(11),
    event<Group::domains, NvtxAction::mark, Text::attributes>(1),
    event<Group::domains, NvtxAction::start, Text::attributes>(2),
    event<Group::domains, NvtxAction::end>(3),
    event<Group::domains, NvtxAction::push, Text::attributes>(4),
    event<Group::domains, NvtxAction::pop>(5),
    registration<Text::narrow>(10),
    registration<Text::wide>(11),
};

}  // namespace

std::span<const WatchedCallback> watched_callbacks() {
  return callbacks;
}

}  // namespace cuperturb::witness::nvtx
