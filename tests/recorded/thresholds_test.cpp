// No recorded finding may come or go with the exact value of a threshold, and no cause may go. One
// that is real but too small to be named may come.
//
// Each pair of trials moves all thresholds at once, in random directions and then in the opposite
// ones, so every threshold goes both ways. `one_at_a_time` moves one at a time, which names a
// culprit and takes minutes: recorded_test --run_test=moved_thresholds/one_at_a_time
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <functional>
#include <random>
#include <set>

#include "analysis/model/thresholds.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/compare.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;

constexpr double shift = 0.3;

/// Multiplies each threshold by what `factor_for` gives for its name.
void move_thresholds(const std::function<double(const char*)>& factor_for) {
  thresholds = {};
  const auto move = [](auto& value, double factor) {
    using Value = std::remove_reference_t<decltype(value)>;
    const double moved = static_cast<double>(value) * factor;
    value = static_cast<Value>(std::is_integral_v<Value> ? std::round(moved) : moved);
  };
#define CUPERTURB_THRESHOLD(type, name, value, origin) move(thresholds.name, factor_for(#name));
#include "analysis/model/thresholds.def"
#undef CUPERTURB_THRESHOLD
}

/// A cause whose cost is about the moved threshold itself may fall on either side of it.
bool is_on_the_edge(const Cause& cause) {
  return std::abs(cause.cost_share - Thresholds{}.cause_share_of_burst * (1 + shift)) < 0.005;
}

/// One line for each finding that is found, and for each cause.
std::set<std::string> recorded_verdicts(bool with_edges = true) {
  std::set<std::string> verdicts;
  const auto add = [&](const std::string& input, const Report& report) {
    for (const Finding& finding : report.findings) {
      if (finding.status == Status::found) {
        verdicts.insert(input + " " + finding.workload + " " + finding.profiler + " " +
                        std::string(name_of(finding.kind)));
      }
    }
    for (const Cause& cause : report.causes) {
      if (with_edges || !is_on_the_edge(cause)) {
        verdicts.insert("cause " + input + " " + cause.workload + " " +
                        std::string(name_of(cause.kind)));
      }
    }
  };
  for (const char* folder : {RECORDINGS, JOBS}) {
    for (const fs::path& result : fs::directory_iterator(folder)) {
      add(result.filename(), analyze(result));
    }
  }
  const fs::path traces = TRACES;
  for (const auto& [before, after] :
       {std::pair("nsys-streams.sqlite", "nsys-streams-launch-blocking.sqlite"),
        {"nsys-one-queue-event-trace-off.sqlite", "nsys-one-queue-event-trace-on.sqlite"},
        {"kineto-resnet18.json.gz", "kineto-resnet18-launch-blocking.json.gz"}}) {
    add(after, compare({traces / before}, traces / after));
  }
  return verdicts;
}

struct MovedThresholds {
  MovedThresholds() = default;
  MovedThresholds(const MovedThresholds&) = delete;
  MovedThresholds& operator=(const MovedThresholds&) = delete;
  ~MovedThresholds() { thresholds = {}; }

  void check(const std::string& trial) const {
    std::vector<std::string> changed;
    std::ranges::set_symmetric_difference(usual, recorded_verdicts(), std::back_inserter(changed));
    for (const std::string& verdict : changed) {
      const bool is_lost = usual.contains(verdict);
      BOOST_TEST((!is_lost && verdict.starts_with("cause ")),
                 trial << (is_lost ? " loses " : " gains ") << verdict);
    }
  }

  std::set<std::string> usual = recorded_verdicts(false);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(moved_thresholds, MovedThresholds)

BOOST_AUTO_TEST_CASE(all_at_once) {
  BOOST_TEST(usual.size() > 50);
  for (const double side : {shift, -shift}) {
    std::mt19937 random(1);
    move_thresholds([&](const char*) { return 1 + (random() % 2 == 0 ? side : -side); });
    check(side > 0 ? "one way" : "the other way");
  }
}

BOOST_AUTO_TEST_CASE(one_at_a_time, *boost::unit_test::disabled()) {
  std::vector<std::string> names;
  move_thresholds([&names](const char* name) {
    names.emplace_back(name);
    return 1;
  });
  for (const std::string& moved : names) {
    for (const double factor : {1 - shift, 1 + shift}) {
      move_thresholds([&](const char* name) { return name == moved ? factor : 1; });
      check(moved + (factor > 1 ? " up" : " down"));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
