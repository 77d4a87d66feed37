#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "analysis/model/time.hpp"

namespace cuperturb {

/// Messages between cuperturb and its agents, as the names of empty files in a shared folder.
/// Listing a folder sees what other nodes have added, where NFS would go on denying a single name.
class Mailbox {
 public:
  static Mailbox to_agents(const std::filesystem::path& run_folder);
  static Mailbox from_agents(const std::filesystem::path& run_folder);

  void create() const;
  void remove() const;
  /// Does nothing once the mailbox has been removed.
  void post(const std::string& subject, const std::string& value = "") const;

  /// Reads the folder, but only a few times a second unless `at_once`.
  void collect(bool at_once = false);
  /// These answer as of the last reading.
  [[nodiscard]] bool is_gone() const { return is_gone_; }
  [[nodiscard]] std::size_t count(const std::string& subject) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& subject) const;

 private:
  explicit Mailbox(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_;
  std::multimap<std::string, std::string> messages_;
  Nanoseconds next_reading_ = 0;
  bool is_gone_ = false;
};

/// From agents, with their rank as the value, in this order. One that is done has posted them all.
namespace from_agent {
inline constexpr const char* size = "size";  ///< Its value is the number of ranks instead.
inline constexpr const char* joined = "joined";
inline constexpr const char* started = "started";  ///< The program, that is.
inline constexpr const char* measuring = "measuring";
inline constexpr const char* done = "done";
}  // namespace from_agent

namespace to_agent {
inline constexpr const char* measure = "measure";
inline constexpr const char* stop = "stop";
inline constexpr const char* abort = "abort";  ///< Its value is the name of an Ending.
}  // namespace to_agent

}  // namespace cuperturb
