// A trace file of any format, or a folder of them, with its calls linked to their work.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/measure/trace_counts.hpp"
#include "analysis/model/imported_trace.hpp"
#include "analysis/model/message.hpp"

namespace cuperturb {

struct ProfiledProcess {
  const ImportedProcess& source;
  Trace trace;
  TraceCounts counts{};
  /// Its calls and its work lie on one clock, so it can be cut into bursts.
  bool has_bursts = false;
};

class Profile {
 public:
  /// `witnessed` has the witness's calls, by the index of the process that it watched too.
  Profile(ImportedTrace source, std::string path, std::map<std::size_t, Timeline> witnessed = {},
          std::vector<Message> warnings = {});
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const ImportedTrace& source() const { return source_; }
  /// Those that have GPU work.
  [[nodiscard]] const std::vector<ProfiledProcess>& processes() const { return processes_; }
  /// Of all of them together.
  [[nodiscard]] const TraceCounts& counts() const { return counts_; }
  [[nodiscard]] bool can_tell(bool Abilities::*ability) const;
  [[nodiscard]] bool has_bursts() const;
  /// The traced program's, or a placeholder for it.
  [[nodiscard]] std::vector<std::string> command() const;
  /// The reader's, and those about records that contradict each other.
  [[nodiscard]] std::vector<Message> warnings() const;

 private:
  ImportedTrace source_;
  std::string path_;
  std::map<std::size_t, Timeline> witnessed_;
  std::vector<Message> warnings_;
  std::vector<ProfiledProcess> processes_;
  TraceCounts counts_;
};

inline constexpr const char* native_format = "cuperturb";

}  // namespace cuperturb
