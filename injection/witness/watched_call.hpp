#pragma once

#include <array>
#include <atomic>

#include "injection/witness/entry_table.hpp"

namespace cuperturb::witness {

/// The watched calls that this thread is in.
inline constinit thread_local unsigned call_depth = 0;

/// Whether the trace has each entry's name.
inline constinit std::array<std::atomic<bool>, entry_count> api_is_named{};

/// What a layout's readers make of a call's arguments.
struct CallFacts {
  Word stream;
  Word subject;
  Word amount;
};

inline void describe_call(const Entry& entry, const CallFacts& facts, format::CallRecord& record) {
  const Word implied = entry.per_thread ? format::per_thread_stream : format::legacy_stream;
  record.api = entry.index;
  record.call = entry.layout.kind;
  record.flags = entry.layout.flags;
  record.stream = entry.layout.has_stream && facts.stream == 0 ? implied : facts.stream;
  record.subject = facts.subject;
  record.amount = facts.amount;
}

/// Calls `target` and records the call. `caller` is the address that it will return to.
[[gnu::noinline]] Result watch_call(const Entry& entry, DriverFunction target,
                                    const Arguments& arguments, const void* caller);

/// For a new trace, which must name each function again.
void forget_api_names();

}  // namespace cuperturb::witness
