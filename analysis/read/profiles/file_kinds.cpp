#include "analysis/read/profiles/file_kinds.hpp"

#include <algorithm>
#include <array>

#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/profiles/json_splitter.hpp"

namespace cuperturb {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view magic;
  const char* what;
  const char* advice;
  std::size_t offset = 0;
};

constexpr const char* unpack_first = "unpack it first";
constexpr const char* export_as_sqlite =
    "if Nsight Systems exported it, export again with --type sqlite";

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"NVR\0"sv, "an Nsight Compute report",
     "it holds the counters of single kernels, and no timeline. Record one with nsys profile or "
     "cuperturb record"},
    {"NVIDIA Nsight Systems Stream", "a raw Nsight Systems recording (.qdstrm)",
     "turn it into a report with the QdstrmImporter of the same version, and give that", 8},
    {"PK\x03\x04", "a zip archive", unpack_first},
    {"\xFD\x37zXZ", "compressed with xz", unpack_first},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", unpack_first},
    {"1AY&SY", "compressed with bzip2", unpack_first, 4},
    {"ustar", "a tar archive", unpack_first, 257},
    {"\x89HDF", "an HDF5 file", export_as_sqlite},
    {"ARROW1", "an Arrow file", export_as_sqlite},
    {"PAR1", "a Parquet file", export_as_sqlite},
    {"\177ELF", "a program", "to trace it, use cuperturb record"},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the trace with git lfs pull"},
});

std::string_view after_json_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(json_spaces), text.size()));
}

}  // namespace

bool is_nsys_report(std::string_view first_bytes) {
  return first_bytes.starts_with("NVIDIA Tegra Profiler Report");
}

std::optional<std::string> about_foreign_format(std::string_view first_bytes) {
  if (is_native_trace(first_bytes)) {
    return "is one of cuperturb's own traces; give it as a plain file, or give its folder";
  }
  for (const ForeignFormat& format : foreign_formats) {
    if (first_bytes.substr(std::min(format.offset, first_bytes.size())).starts_with(format.magic)) {
      return std::string("is ") + format.what + "; " + format.advice;
    }
  }
  return std::nullopt;
}

bool is_json(std::string_view first_text) {
  const std::string_view text = after_json_spaces(first_text);
  if (text.empty()) {
    return false;
  }
  const std::string_view inside = after_json_spaces(text.substr(1));
  const std::string_view may_follow = text.front() == '{' ? "\"}" : "{[]\"";
  return (text.front() == '{' || text.front() == '[') &&
         (inside.empty() || may_follow.find(inside.front()) != std::string_view::npos);
}

std::string about_unknown_content(std::string_view first_text) {
  const std::string readable =
      "cuperturb reads Nsight Systems and nvprof SQLite, .nsys-rep, PyTorch profiler JSON, "
      "CUDA_PROFILE logs and the output of simpleStreams";
  const std::string_view text = after_json_spaces(first_text);
  if (text.empty()) {
    return "is empty";
  }
  if (text.find('\0') != std::string_view::npos) {
    return "is a binary file of no known kind; " + readable;
  }
  if (text.starts_with("<!DOCTYPE html") || text.starts_with("<!doctype html") ||
      text.starts_with("<html")) {
    return "is a web page, not a trace; if it was downloaded, fetch the raw file";
  }
  if (text.find("\"traceEvents\"") != std::string_view::npos) {
    return "has other text before its JSON trace; remove all that comes before the first \"{\"";
  }
  if (text.front() == '<') {
    return "is an XML file, as a Visual Profiler session (.nvvp) can be, and has no timeline; give "
           "the SQLite database that nvprof --export-profile writes";
  }
  if (text.front() == '[' && text.find_first_not_of("[]0123456789.,+-eE \t\r\n") == text.npos) {
    return "is a JSON file, but no trace: it holds only numbers";
  }
  return "is a text file, but no trace; " + readable;
}

}  // namespace cuperturb
