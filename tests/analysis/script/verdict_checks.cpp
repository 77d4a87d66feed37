#include "tests/analysis/script/verdict_checks.hpp"

#include <stdexcept>

namespace cuperturb::testing {
namespace {

Check explained(bool holds, const Finding& finding) {
  Check check(holds);
  check.message() << name_of(finding.kind) << " is " << name_of(finding.status) << ": "
                  << finding.summary;
  return check;
}

Check has_status(const Report& report, FindingKind kind, Status status) {
  const Finding& finding = finding_of(report, kind);
  return explained(finding.status == status, finding);
}

}  // namespace

const Finding& finding_of(const Report& report, FindingKind kind) {
  for (const Finding& finding : report.findings) {
    if (finding.kind == kind) {
      return finding;
    }
  }
  throw std::out_of_range("the report says nothing of " + std::string(name_of(kind)));
}

Check is_found(const Report& report, FindingKind kind) {
  return has_status(report, kind, Status::found);
}

Check is_ruled_out(const Report& report, FindingKind kind) {
  return has_status(report, kind, Status::ruled_out);
}

Check is_inconclusive(const Report& report, FindingKind kind) {
  return has_status(report, kind, Status::inconclusive);
}

Check is_not_applicable(const Report& report, FindingKind kind) {
  return has_status(report, kind, Status::not_applicable);
}

Check is_not_found(const Report& report, FindingKind kind) {
  const Finding& finding = finding_of(report, kind);
  return explained(finding.status != Status::found, finding);
}

Check finds_nothing(const Report& report) {
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::found) {
      return explained(false, finding);
    }
  }
  return !report.findings.empty();
}

}  // namespace cuperturb::testing
