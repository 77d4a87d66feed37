#pragma once

#include <filesystem>

namespace cuperturb {

/// Marks an experiment as running. The kernel lifts the mark however the process ends.
class FolderLock {
 public:
  /// Throws InputError if another process holds the lock, or the folder cannot be written.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace cuperturb
