#include "injection/common/trace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <tuple>
#include "cuperturb/environment.hpp"

namespace cuperturb::injection {
namespace {

constexpr int madvise_populate_write = 23;  // Linux 5.14; older headers lack the name.
// Traces hold command lines, and nsys clears the umask.
constexpr mode_t folder_mode = 0700;
constexpr mode_t file_mode = 0600;

bool fits(int length, const std::array<char, PATH_MAX>& buffer) {
  return length > 0 && static_cast<std::size_t>(length) < buffer.size();
}

void make_folders(std::array<char, PATH_MAX> path) {
  for (char* slash = path.data(); (slash = std::strchr(slash + 1, '/')) != nullptr;) {
    *slash = '\0';
    mkdir(path.data(), folder_mode);
    *slash = '/';
  }
  mkdir(path.data(), folder_mode);
}

/// Growing a file beyond RLIMIT_FSIZE would kill the process with SIGXFSZ.
std::uint64_t size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0
             ? std::min<std::uint64_t>(limit.rlim_cur, max_trace_bytes)
             : max_trace_bytes;
}

/// A long trace leaves the end of the disk to the program's output and to cuperturb's own files.
bool leaves_room(int descriptor, std::uint64_t offset, std::size_t bytes) {
  constexpr std::uint64_t short_trace_bytes = std::uint64_t{64} << 10U;
  constexpr std::uint64_t most_spared_bytes = std::uint64_t{16} << 20U;
  constexpr std::uint64_t small_disk_parts = 4;
  struct statvfs disk {};
  if (offset < short_trace_bytes || fstatvfs(descriptor, &disk) != 0 || disk.f_blocks == 0) {
    return true;
  }
  const std::uint64_t spared =
      std::min(most_spared_bytes, disk.f_blocks / small_disk_parts * disk.f_frsize);
  return disk.f_bavail * disk.f_frsize >= bytes + spared;
}

bool allocate(int descriptor, std::uint64_t offset, std::size_t bytes) {
  int error = EINTR;
  while (error == EINTR) {
    error = posix_fallocate(descriptor, static_cast<off_t>(offset), static_cast<off_t>(bytes));
  }
  return error == 0;
}

bool fault_in(const Mapping& mapping) {
  if (mapping.bytes == huge_page_bytes) {
    madvise(mapping.begin, mapping.bytes, MADV_HUGEPAGE);  // If it is refused, only time is lost.
  }
  if (madvise(mapping.begin, mapping.bytes, madvise_populate_write) == 0) {
    return true;
  }
  if (errno == EFAULT) {  // A write would have raised SIGBUS.
    return false;
  }
  for (std::size_t offset = 0; offset < mapping.bytes; offset += page_bytes()) {
    *static_cast<volatile std::byte*>(mapping.begin + offset) = std::byte{0};
  }
  return true;
}

void raise_to(std::uint64_t& shared, std::uint64_t value) {
  const std::atomic_ref target(shared);
  std::uint64_t seen = target.load();
  while (seen < value && !target.compare_exchange_weak(seen, value)) {
  }
}

}  // namespace

std::size_t page_bytes() noexcept {
  return std::max<std::size_t>(getpagesize(), format::chunk_alignment);
}

void Mapping::unmap() const noexcept {
  if (begin != nullptr) {
    const int saved = errno;
    munmap(begin, bytes);
    errno = saved;
  }
}

format::FileHeader* TraceFile::create(format::Source source) noexcept {
  const int descriptor = choose_folder() ? create_unique(source) : -1;
  if (descriptor < 0) {
    return nullptr;
  }
  struct stat status {};
  fstat(descriptor, &status);
  inode_ = status.st_ino;
  claimed_bytes_ = 0;
  const Mapping first_page = claim(descriptor, page_bytes());
  close(descriptor);

  header_ = reinterpret_cast<format::FileHeader*>(first_page.begin);
  if (header_ == nullptr) {
    unlink(path_.data());
    return nullptr;
  }
  header_->header_bytes = first_page.bytes;
  header_->file_bytes = first_page.bytes;
  return header_;
}

Mapping TraceFile::map_more(std::size_t bytes) noexcept {
  // Another thread of the program may close the descriptor meanwhile, and reuse its number.
  constexpr int most_attempts = 4;
  Mapping mapping;
  for (int attempt = 0; attempt < most_attempts && mapping.begin == nullptr; ++attempt) {
    const int descriptor = reopen();
    if (descriptor < 0) {
      break;
    }
    mapping = is_open_as(descriptor) ? claim(descriptor, bytes) : Mapping{};
    if (is_open_as(descriptor)) {
      close(descriptor);
      break;
    }
  }
  raise_to(header_->file_bytes, mapping.file_offset + mapping.bytes);
  return mapping;
}

void TraceFile::append_beside(const char* name, std::string_view text) const noexcept {
  const int folder = open(folder_.data(), O_PATH | O_CLOEXEC);
  const int file = openat(folder, name, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, file_mode);
  struct stat status {};
  if (file >= 0 && fstat(file, &status) == 0 && status.st_size + text.size() <= size_limit()) {
    std::ignore = write(file, text.data(), text.size());
  }
  close(file);
  close(folder);
}

bool TraceFile::choose_folder() noexcept {
  if (folder_.front() != '\0') {  // A forked child stays beside its parent, even after chdir.
    return true;
  }
  const char* name = std::getenv(environment::trace_dir);
  if (name == nullptr || *name == '\0') {
    name = environment::default_trace_dir;
  }
  const bool relative = *name != '/';
  std::array<char, PATH_MAX> base{};
  if (relative && getcwd(base.data(), base.size()) == nullptr) {
    return false;
  }
  const char* const separator = relative ? "/" : "";
  if (!fits(std::snprintf(folder_.data(), folder_.size(), "%s%s%s", base.data(), separator, name),
            folder_)) {
    folder_.front() = '\0';
    return false;
  }
  make_folders(folder_);
  return true;
}

/// A process keeps its id through exec, so its later images are numbered.
int TraceFile::create_unique(format::Source source) noexcept {
  const char* const writer = source == format::Source::witness ? "witness" : "recorder";
  std::array<char, sizeof "-4294967295"> suffix{};
  for (unsigned taken = 1;; ++taken) {
    if (!fits(std::snprintf(path_.data(), path_.size(), "%s/%s-%d%s%s", folder_.data(), writer,
                            getpid(), suffix.data(), format::file_extension),
              path_)) {
      return -1;
    }
    const int descriptor = open(path_.data(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, file_mode);
    if (descriptor >= 0 || errno != EEXIST) {
      return descriptor;
    }
    std::snprintf(suffix.data(), suffix.size(), "-%u", taken);
  }
}

int TraceFile::reopen() const noexcept {
  struct stat status {};
  return stat(path_.data(), &status) == 0 && status.st_ino == inode_
             ? open(path_.data(), O_RDWR | O_CLOEXEC)
             : -1;
}

bool TraceFile::is_open_as(int descriptor) const noexcept {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && status.st_ino == inode_;
}

Mapping TraceFile::claim(int descriptor, std::size_t bytes) noexcept {
  // A huge page lies on a multiple of its size. What is skipped for that stays a hole.
  const std::size_t alignment = bytes == huge_page_bytes ? huge_page_bytes : page_bytes();
  std::uint64_t before = claimed_bytes_;
  while (!claimed_bytes_.compare_exchange_weak(before, round_up(before, alignment) + bytes)) {
  }
  const std::uint64_t offset = round_up(before, alignment);
  std::uint64_t end = offset + bytes;
  if (end <= size_limit() && leaves_room(descriptor, offset, bytes) &&
      allocate(descriptor, offset, bytes)) {
    void* const address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                               static_cast<off_t>(offset));
    if (address != MAP_FAILED) {
      const Mapping mapping{static_cast<std::byte*>(address), bytes, offset};
      if (is_open_as(descriptor) && fault_in(mapping)) {
        return mapping;
      }
      mapping.unmap();
    }
  }
  // If another thread has claimed more since, the gap stays; readers skip zeros.
  claimed_bytes_.compare_exchange_strong(end, before);
  return {};
}

}  // namespace cuperturb::injection
