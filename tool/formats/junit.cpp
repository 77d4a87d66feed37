// One test for each check. A failure is what makes the gate exit with 1, an error what makes it
// exit with 3, and a pass only what was ruled out or has improved.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tool/formats/formats.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {
namespace junit {
namespace {

enum class Outcome { pass, failure, error, skipped };

struct Test {
  std::string group;
  std::string name;
  Outcome outcome = Outcome::pass;
  std::string message;
  std::vector<std::string> lines{};
};

struct TestSuite {
  std::string name;
  std::vector<Test> tests{};
};

/// What the tests of a finding and of a change have in common.
struct Verdict {
  Status status;
  ExitStatus gated;
  bool is_improvement = false;
  bool is_accepted = false;
};

Outcome outcome_of(const Verdict& verdict, const Gate& gate) {
  if (verdict.gated == ExitStatus::gated_found) {
    return Outcome::failure;
  }
  if (verdict.gated == ExitStatus::gated_inconclusive && gate.is_set()) {
    return Outcome::error;
  }
  const bool passes = verdict.status == Status::ruled_out ||
                      (verdict.status == Status::found && verdict.is_improvement);
  return passes ? Outcome::pass : Outcome::skipped;
}

std::string message_of(const Verdict& verdict, const std::string& summary) {
  return fmt::format("{}{}: {}", name_of(verdict.status),
                     verdict.is_accepted ? ", and accepted by the policy" : "", summary);
}

std::string evidence_line(const Evidence& evidence) {
  const outline::Row row = outline::evidence_row(evidence);
  return fmt::format("{}: {} -> {}{}", row[0], row[1], row[2], row[3].empty() ? "" : ", " + row[3]);
}

/// CI systems group by the parts of a class name.
std::string class_name(std::vector<std::string> parts) {
  std::erase(parts, "");
  parts.insert(parts.begin(), "cuperturb");
  return fmt::format("{}", fmt::join(parts, "."));
}

Test test_of(const Finding& finding, const Gate& gate, bool of_two_traces) {
  const Verdict verdict{finding.status, gate_or_any(gate).status_for(finding, of_two_traces),
                        finding.kind == FindingKind::speedup, finding.accepted};
  Test test{class_name({finding.workload, finding.profiler}), std::string(name_of(finding.kind)),
            outcome_of(verdict, gate),
            message_of(verdict, finding.summary + outline::where_text(finding.place))};
  std::transform(finding.evidence.begin(), finding.evidence.end(), std::back_inserter(test.lines),
                 evidence_line);
  test.lines.push_back(finding.advice);
  return test;
}

Test test_of(const Change& change, const Gate& gate) {
  const Verdict verdict{change.status, gate_or_any(gate).status_for(change), !change.is_harmful(),
                        change.accepted.has_value()};
  return {class_name({change.driver, change.workload, change.profiler}),
          change.subject + (change.subject == change.kind ? "" : " (" + change.kind + ")"),
          outcome_of(verdict, gate),
          message_of(verdict, change.summary),
          {change.node.empty() ? "" : "Nodes: " + change.node,
           change.evidence ? evidence_line(*change.evidence) : "",
           change.follows.empty() ? "" : "It follows from: " + change.follows, change.advice,
           change.accepted.value_or("")}};
}

std::vector<TestSuite> suites_of(const Report& report, const Gate& gate) {
  std::vector<TestSuite> suites;
  const auto add = [&suites](std::string_view name, Test test) {
    auto suite = std::find_if(suites.begin(), suites.end(),
                              [name](const TestSuite& known) { return known.name == name; });
    (suite == suites.end() ? suites.emplace_back(TestSuite{std::string(name)}) : *suite)
        .tests.push_back(std::move(test));
  };
  if (report.upgrade) {
    for (const Change& change : report.upgrade->changes) {
      add(name_of(change.question), test_of(change, gate));
    }
  } else {
    for (const Finding& finding : report.findings) {
      add(finding.profiler.empty() ? "traces" : outline::profiler_title(report, finding.profiler),
          test_of(finding, gate, report.traces.size() == 2));
    }
  }
  if (suites.empty()) {
    const Verdict verdict{Status::inconclusive, gate.status_for(report)};
    add("checks", {class_name({}), "any change", outcome_of(verdict, gate),
                   message_of(verdict, report.upgrade ? "There was nothing to compare."
                                                      : "One trace cannot show what changed.")});
  }
  // A cause is the program's own, so it trips no gate.
  for (const Cause& cause : report.causes) {
    add("causes", {class_name({cause.workload, "causes"}),
                   std::string(name_of(cause.kind)),
                   Outcome::skipped,
                   "a cause: " + cause.summary + outline::where_text(cause.place),
                   {cause.advice}});
  }
  return suites;
}

std::string lines_xml(const std::vector<std::string>& lines) {
  std::string xml;
  for (const std::string& line : lines) {
    xml += line.empty() ? "" : xml_text(line) + "\n";
  }
  return xml;
}

std::string result_xml(const Test& test) {
  const std::string message = xml_text(test.message);
  const std::string body = message + "\n" + lines_xml(test.lines);
  switch (test.outcome) {
    case Outcome::failure:
      return fmt::format(R"(<failure type="found" message="{}">{}</failure>)", message, body);
    case Outcome::error:
      return fmt::format(R"(<error type="inconclusive" message="{}">{}</error>)", message, body);
    case Outcome::skipped:
      return fmt::format(R"(<skipped message="{}">{}</skipped>)", message, body);
    case Outcome::pass:
      break;
  }
  return "<system-out>" + body + "</system-out>";
}

using Counts = std::map<Outcome, std::size_t>;

/// Jenkins' schema allows `skipped` on a suite alone.
std::string counts_xml(Counts counts) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")",
                     counts[Outcome::pass] + counts[Outcome::failure] + counts[Outcome::error] +
                         counts[Outcome::skipped],
                     counts[Outcome::failure], counts[Outcome::error]);
}

std::string suite_xml(const TestSuite& suite, const std::vector<std::string>& warnings,
                      Counts& overall) {
  Counts counts;
  std::map<std::pair<std::string, std::string>, int> namesakes;
  std::string xml;
  for (const Test& test : suite.tests) {
    ++counts[test.outcome];
    ++overall[test.outcome];
    // Some CI systems keep only one test of a name, and might drop the one that failed.
    const int number = ++namesakes[{test.group, test.name}];
    xml += fmt::format("    <testcase classname=\"{}\" name=\"{}{}\">\n      {}\n    </testcase>\n",
                       xml_text(test.group), xml_text(test.name),
                       number == 1 ? "" : fmt::format(" [{}]", number), result_xml(test));
  }
  xml += warnings.empty() ? "" : "    <system-err>" + lines_xml(warnings) + "</system-err>\n";
  return fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n{}  </testsuite>\n",
                     xml_text(suite.name), counts_xml(counts), counts[Outcome::skipped], xml);
}

}  // namespace
}  // namespace junit

std::string render_junit(const Report& report, const Gate& gate) {
  junit::Counts overall;
  std::string xml;
  for (const junit::TestSuite& suite : junit::suites_of(report, gate)) {
    xml += junit::suite_xml(suite, xml.empty() ? report.warnings : std::vector<std::string>{},
                            overall);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"cuperturb\" {}>\n{}</testsuites>\n",
      junit::counts_xml(overall), xml);
}

}  // namespace cuperturb
