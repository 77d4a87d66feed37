// A trace file of any format, or a folder of them, with its calls linked to their work.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analysis/measure/bursts.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// What became of a trace's launches, and whether its two clocks agree.
struct TraceCounts {
  std::uint64_t submits_with_work = 0;
  std::uint64_t early = 0;      ///< Those whose work starts before the call does.
  std::uint64_t far_early = 0;  ///< By more than two clocks may differ.
  std::uint64_t kernel_launches = 0;
  std::uint64_t without_work = 0;  ///< Of those.
  std::uint64_t graph_launches = 0;
  std::uint64_t closed_graphs = 0;  ///< Graph launches whose kernels are not listed.
  std::uint64_t lost_graphs = 0;    ///< Those of them that are not listed as wholes either.
  std::uint64_t without_call = 0;   ///< Kernels.
  std::uint64_t waits = 0;  ///< That began while their work was under way, blocked launches too.
  /// Those after which the work seems to go on: the sign of a GPU clock that runs ahead.
  std::uint64_t overdue = 0;
  LaunchReturns returns;

  void add(const TraceCounts& other);
  [[nodiscard]] bool clocks_agree() const;
  /// The share of kernel launches, or of graph launches if that is less, whose work is recorded.
  [[nodiscard]] double recorded_share() const;
};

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

/// As much as both tell in the same way, so that the same kernels are recognised in them.
Naming naming_between(const Profile& one, const Profile& other);

/// The finest at which its work can be measured.
Resolution resolution_of(const Profile& profile);

/// At Resolution::calls it has the bursts whose work is all there to see. At `gpu_times` it has
/// only their whole, whose span is the time with any work running.
Sample measure_profile(const Profile& profile, Naming naming, Resolution resolution);

}  // namespace cuperturb
