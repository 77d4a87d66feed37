// Seeded: a native trace gives back its records, however they are ordered and dealt into chunks.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <functional>
#include <random>
#include <set>
#include <tuple>

#include "analysis/read/native/native_trace.hpp"
#include "tests/analysis/trace_bytes.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(native_properties)

/// Which list it is in, its beginning and end, its name, and its correlation.
using Item = std::tuple<char, Nanoseconds, Nanoseconds, std::string, std::uint32_t>;
using Writer = std::function<void(TraceBytes&)>;

std::uint64_t ticks_at(Nanoseconds time) {
  return 1000 + 2 * (time - 5000);
}

struct RandomTrace {
  explicit RandomTrace(std::mt19937& random) {
    for (auto id = static_cast<std::uint32_t>(1 + random() % 30); id > 0; --id) {
      const auto begin = static_cast<Nanoseconds>(5000 + random() % 50);
      const auto end = static_cast<Nanoseconds>(begin + random() % 50);
      const std::uint64_t from = ticks_at(begin);
      const std::uint64_t to = ticks_at(end);
      const std::string name(1 + random() % 20, static_cast<char>('a' + id % 26));
      const char list = "ocr"[random() % 3];
      items.emplace(list, begin, end, name, list == 'r' ? 0 : id);
      if (list == 'o') {
        add(format::NameRecord{{}, format::NameSpace::kernel, id, 1000}, name);
        add(format::OperationRecord{
            {}, OperationKind::kernel, {}, 0, 0, from, to, 0, 1, id, id, 0, 0});
      } else if (list == 'c') {
        add(format::NameRecord{{}, format::NameSpace::api, id, 1000}, name);
        add(format::ApiRecord{{}, id, from, to, 7, id, 0, 0});
      } else {
        add(format::MarkerRecord{{}, format::MarkerEdge::begin, from, id, 7}, name);
        add(format::MarkerRecord{{}, format::MarkerEdge::end, to, id, 7});
      }
    }
  }

  template <typename Record>
  void add(Record record, const std::string& tail = {}) {
    writers.emplace_back([record, tail](TraceBytes& bytes) { bytes.add(record, tail); });
  }

  std::string file(std::mt19937& random) const {
    TraceBytes bytes;
    bytes.header.source = format::Source::recorder;
    bytes.begin_chunk(7);
    for (const Writer& write : writers) {
      if (random() % 8 == 0) {
        bytes.begin_chunk(static_cast<std::uint32_t>(7 + random() % 3));
      }
      write(bytes);
    }
    return bytes.file();
  }

  std::multiset<Item> items;
  std::vector<Writer> writers;
};

std::multiset<Item> items_in(const Timeline& timeline) {
  std::vector<Item> items;
  items.reserve(timeline.calls.size() + timeline.operations.size() + timeline.ranges.size());
  for (const HostCall& call : timeline.calls) {
    items.emplace_back('c', call.begin, call.end, timeline.names[call.api], call.correlation);
  }
  for (const Operation& work : timeline.operations) {
    items.emplace_back('o', work.start, work.end, timeline.names[work.name], work.correlation);
  }
  for (const NamedSpan& range : timeline.ranges) {
    items.emplace_back('r', range.begin, range.end, timeline.names[range.name], 0);
  }
  BOOST_TEST_REQUIRE(std::is_sorted(items.begin(), items.end(), [](const Item& a, const Item& b) {
    return std::tie(std::get<0>(a), std::get<1>(a)) < std::tie(std::get<0>(b), std::get<1>(b));
  }));
  return {items.begin(), items.end()};
}

BOOST_AUTO_TEST_CASE(written_records_read_back_in_any_order) {
  std::mt19937 random(7);
  for (int attempt = 0; attempt < 100; ++attempt) {
    RandomTrace written(random);
    for (int order = 0; order < 3; ++order) {
      const ProcessTrace trace = parse_native_trace(written.file(random), "random");
      BOOST_TEST_REQUIRE(!trace.damaged);
      BOOST_TEST_REQUIRE((items_in(trace.timeline) == written.items), "attempt " << attempt);
      std::shuffle(written.writers.begin(), written.writers.end(), random);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
