#include "injection/witness/polling.hpp"

#include <algorithm>
#include <span>

#include "injection/common/trace_writer.hpp"

namespace cuperturb::witness {
namespace {

constexpr std::size_t max_polled_at_once = 64;

/// Records of unanswered queries that lie side by side at the end of this thread's chunk.
struct PollRun {
  std::span<format::CallRecord> records;
  std::uint64_t end_position = 0;
};

constinit thread_local PollRun poll_run;

}  // namespace

format::CallRecord* find_unanswered_poll(const format::CallRecord& query) {
  if (poll_run.end_position != injection::append_position()) {
    return nullptr;
  }
  for (format::CallRecord& earlier : poll_run.records) {
    if (earlier.api == query.api && earlier.stream == query.stream &&
        earlier.subject == query.subject && earlier.flags == (query.flags | format::call_failed)) {
      return &earlier;
    }
  }
  return nullptr;
}

void remember_unanswered_poll(format::CallRecord* record, std::uint64_t position) {
  // A chunk begins with a header, so only records of one chunk can be this close.
  const bool continues_run = poll_run.end_position + sizeof *record == position;
  const std::size_t earlier =
      continues_run ? std::min(poll_run.records.size(), max_polled_at_once - 1) : 0;
  poll_run = {{record - earlier, earlier + 1}, position};
}

void forget_polls() {
  poll_run = {};
}

}  // namespace cuperturb::witness
