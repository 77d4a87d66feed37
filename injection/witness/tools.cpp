#include "injection/witness/tools.hpp"

#include <link.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <utility>

#include "injection/common/trace_writer.hpp"

namespace cuperturb::witness {
namespace {

using namespace tools_detail;

constexpr std::array<std::string_view, 6> tool_prefixes{
    "libcupti.",
    "libcupti-",  // As Python wheels rename it
    "libcuperturb_recorder.",
    "libToolsInjection",         // Nsight Systems
    "libcuda-injection.",        // Nsight Compute
    "libsanitizer-collection.",  // Compute Sanitizer
};

constinit bool driver_noted = false;
constinit std::atomic<bool> preloads_noted{false};

/// The loader passes over one that it cannot find, so the variable alone proves nothing.
bool is_preloaded(const Module& library) {
  const char* const preloads = std::getenv("LD_PRELOAD");
  return preloads != nullptr && library.file_name.find(".so") != std::string_view::npos &&
         std::string_view(preloads).find(library.file_name) != std::string_view::npos &&
         !library.file_name.starts_with("libcuperturb_");
}

/// A container's compatibility library can stand in for the one of the machine's driver.
void note_driver(const char* path) {
  char* const resolved = realpath(path, nullptr);
  const char* const file = resolved != nullptr ? resolved : path;
  injection::append_notice(format::NoticeCode::driver_loaded, file_name_of(file));
  std::array<char, std::numeric_limits<std::uint64_t>::digits10 + 1> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), format::checksum_of(file)).ptr;
  injection::append_notice(format::NoticeCode::driver_path, {digits.begin(), end});
  std::free(resolved);
}

/// dl_iterate_phdr holds the loader's lock, so only one thread at a time is in here.
int note_if_tool(dl_phdr_info* info, std::size_t /*size*/, void* /*data*/) {
  const Module library = describe_module(*info);
  if (library.file_name.starts_with("libcuda.so") && !std::exchange(driver_noted, true)) {
    note_driver(info->dlpi_name);
  }
  if (!preloads_noted && is_preloaded(library)) {
    injection::append_notice(format::NoticeCode::preloaded, library.file_name);
  }
  const std::size_t count = found_tool_count;
  if (count < found_tools.size() && is_tool_library(library.file_name) &&
      !is_tool_code(reinterpret_cast<const void*>(library.begin))) {
    found_tools[count] = library;
    found_tool_count = count + 1;
    injection::append_notice(format::NoticeCode::tool_loaded, library.file_name);
  }
  return 0;
}

}  // namespace

bool is_tool_library(std::string_view file_name) {
  const std::string_view injected = file_name_of(std::getenv("CUDA_INJECTION64_PATH"));
  return (!injected.empty() && file_name == injected) ||
         std::any_of(tool_prefixes.begin(), tool_prefixes.end(),
                     [&](std::string_view prefix) { return file_name.starts_with(prefix); });
}

void look_for_tools() {
  dl_iterate_phdr(note_if_tool, nullptr);
  preloads_noted = true;
}

void forget_tools() {
  found_tool_count = 0;
  driver_noted = false;
}

}  // namespace cuperturb::witness
