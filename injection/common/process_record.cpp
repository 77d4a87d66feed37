#include "injection/common/process_record.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <span>

#include "injection/common/trace_writer.hpp"

namespace cuperturb::injection {
namespace {

constexpr std::size_t max_command_bytes = 32768;

std::size_t read_command_line(std::span<char> into) {
  const int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return 0;
  }
  std::size_t filled = 0;
  for (ssize_t got = 0; (got = read(descriptor, into.data() + filled, into.size() - filled)) > 0;) {
    filled += got;
  }
  close(descriptor);
  return filled;
}

}  // namespace

void append_process_record(bool forked) noexcept {
  static std::array<char, max_command_bytes> tail;  // Too large for a small thread stack.

  const auto* const executable = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  const std::size_t length = executable == nullptr ? 0 : strnlen(executable, PATH_MAX);
  std::copy_n(executable, length, tail.begin());
  tail[length] = '\0';

  const std::span<char> room = std::span(tail).subspan(length + 1);
  const std::span<char> arguments = room.first(read_command_line(room));

  format::ProcessRecord record{};
  record.argument_count =
      static_cast<std::uint32_t>(std::count(arguments.begin(), arguments.end(), '\0'));
  if (forked) {
    record.flags |= format::process_forked;
  }
  if (arguments.empty() || arguments.size() == room.size()) {
    record.flags |= format::process_arguments_cut;
  }
  append(record, {tail.data(), length + 1 + arguments.size()});
}

}  // namespace cuperturb::injection
