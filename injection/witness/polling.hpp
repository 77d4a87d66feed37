// Folds polling: a query that is again not ready extends its earlier record instead of adding one.
// That works while a thread does nothing but poll, be it one stream or event or several in turn.
#pragma once

#include "cuperturb/trace_format.hpp"

namespace cuperturb::witness {

/// The record in which this thread's last such query came back not ready, or null. It stays
/// writable until the thread appends something.
[[nodiscard]] format::CallRecord* find_unanswered_poll(const format::CallRecord& query);

/// `record` is a query that came back not ready; `position` was append_position() just after it.
void remember_unanswered_poll(format::CallRecord* record, std::uint64_t position);

void forget_polls();

}  // namespace cuperturb::witness
