#include "tests/acceptance/cases.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>

namespace cuperturb::testing {
namespace {

using enum FindingKind;

Expectation innocent(const char* profiler) {
  return {profiler, {}, {serialization, overlap_loss, blocking_launch, affinity, hang, crash}};
}

std::vector<std::string> workload(const std::string& name) {
  return {"libexec/cuperturb/" + name};
}

Status status_in(const Report& report, const std::string& profiler, FindingKind kind) {
  const auto finding = std::find_if(
      report.findings.begin(), report.findings.end(),
      [&](const Finding& each) { return each.kind == kind && each.profiler == profiler; });
  BOOST_TEST_REQUIRE((finding != report.findings.end()));
  return finding->status;
}

}  // namespace

const std::vector<AcceptanceCase>& acceptance_cases() {
  static const Expectation serial{"cupti-serial", {serialization}, {blocking_launch, affinity}};
  static const Expectation blocking{
      "launch-blocking", {serialization, blocking_launch}, {affinity}};
  static const Expectation legacy{"legacy", {overlap_loss, blocking_launch, affinity}, {}};
  static const Expectation cupti = innocent("cupti");
  static const Expectation none = innocent("none");
  static const std::vector<AcceptanceCase> cases{
      {"concurrent-kernels", workload("concurrent-kernels"), {serial, cupti}},
      {"concurrent-kernels-blocking", workload("concurrent-kernels"), {blocking, none}},
      {"copy-overlap", workload("copy-overlap"), {legacy}},
      {"copy-overlap-traced", workload("copy-overlap"), {cupti, none}},
      {"rendezvous", workload("rendezvous"), {cupti, none}},
      {"short-kernels", workload("short-kernels"), {cupti, none}},
      {"deep-queue", workload("deep-queue"), {cupti, none}},
      {"nvcc-kernels", {"tests/workloads/streams", "kernels"}, {serial, blocking, cupti, none}},
      {"nvcc-copies", {"tests/workloads/streams", "copies"}, {legacy, cupti, none}},
  };
  return cases;
}

void check_expectations(const AcceptanceCase& known, const Report& report) {
  for (const Expectation& expected : known.expectations) {
    BOOST_TEST_INFO_SCOPE(known.name << " under " << expected.profiler);
    for (const FindingKind kind : expected.found) {
      const Status status = status_in(report, expected.profiler, kind);
      BOOST_TEST((status == Status::found), name_of(kind) << " is " << name_of(status));
    }
    for (const FindingKind kind : expected.cleared) {
      const Status status = status_in(report, expected.profiler, kind);
      BOOST_TEST((status == Status::ruled_out || status == Status::not_applicable),
                 name_of(kind) << " is " << name_of(status));
    }
  }
}

}  // namespace cuperturb::testing
