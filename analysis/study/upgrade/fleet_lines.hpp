// Gathers what many members of a fleet have to say, so that the same thing is said once.
#pragma once

#include <map>
#include <set>

#include "analysis/study/upgrade/judgement.hpp"
#include "analysis/study/upgrade/sides.hpp"

namespace cuperturb {

class FleetLines {
 public:
  void add(Judged judged, const std::string& model, const Member& member);
  void add_warning(const std::string& warning, const Member& member);

  /// Whether some change of the node is harmful or open.
  [[nodiscard]] bool doubts(const std::string& node) const { return doubted_.contains(node); }
  /// Each has the figures of its worst member.
  [[nodiscard]] std::vector<Judged> changes() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Line {
    Judged worst;
    std::set<Member> members;
  };
  /// The model; then the change's workload, profiler, kind, subject and what else must agree.
  using Key = std::tuple<std::string, std::string, std::string, std::string, std::string,
                         std::string, Direction, Status, bool>;

  std::map<Key, Line> lines_;
  std::map<std::string, Hosts> warnings_;
  Hosts doubted_;
};

}  // namespace cuperturb
