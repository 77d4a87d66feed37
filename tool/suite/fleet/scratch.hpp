// Where a node keeps its traces, and how its tasks take turns.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace cuperturb {

/// This user's folder for this node under `requested`, SLURM_TMPDIR, TMPDIR or /tmp. It is created
/// if need be. Throws InputError.
std::filesystem::path node_scratch(const std::optional<std::filesystem::path>& requested);

/// The same 16 digits for the same text, which cannot be read back from them.
std::string fingerprint_of(const std::string& text);

/// Holds a folder against other processes of this node. The kernel lets go however they end.
class FolderTurn {
 public:
  /// Calls `before_waiting` if another process has the folder, then waits for it.
  FolderTurn(const std::filesystem::path& folder, const std::function<void()>& before_waiting);
  ~FolderTurn();
  FolderTurn(const FolderTurn&) = delete;
  FolderTurn& operator=(const FolderTurn&) = delete;

 private:
  int descriptor_;
};

}  // namespace cuperturb
