#include "tool/experiment/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cuperturb/error.hpp"

namespace cuperturb {

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open((folder / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0) {
    throw InputError(fmt::format("cannot write to {}: {}", folder.string(), std::strerror(errno)));
  }
  // Any other error means a file system without locks, which must not prevent experiments.
  if (lockf(descriptor_, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
    close(descriptor_);
    throw InputError(fmt::format("the experiment in {} is still running", folder.string()));
  }
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

}  // namespace cuperturb
