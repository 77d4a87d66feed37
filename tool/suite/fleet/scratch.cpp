#include "tool/suite/fleet/scratch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cuperturb/error.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/suite/fleet/node_name.hpp"

namespace cuperturb {
namespace {

std::filesystem::path default_scratch_root() {
  for (const char* variable : {"SLURM_TMPDIR", "TMPDIR"}) {
    if (const char* const folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
      return folder;
    }
  }
  return "/tmp";
}

}  // namespace

std::filesystem::path node_scratch(const std::optional<std::filesystem::path>& requested) {
  const auto root = std::filesystem::absolute(requested.value_or(default_scratch_root()));
  require_writable_folder(root);
  // On some clusters TMPDIR is shared, and nodes must not wait for each other there.
  auto folder = root / fmt::format("cuperturb-{}-{:.8}", geteuid(), fingerprint_of(node_name()));
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw InputError(fmt::format("cannot write to {}: {}", root.string(), std::strerror(errno)));
  }
  // Anyone could have taken the name in /tmp, and things are deleted under it.
  struct stat found {};
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid()) {
    throw InputError(
        fmt::format("{} is not a folder of this user; name another --scratch", folder.string()));
  }
  return folder;
}

std::string fingerprint_of(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

FolderTurn::FolderTurn(const std::filesystem::path& folder,
                       const std::function<void()>& before_waiting)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  // Any other error means a file system without locks, which must not prevent the suite.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    before_waiting();
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
}

FolderTurn::~FolderTurn() {
  close(descriptor_);
}

}  // namespace cuperturb
