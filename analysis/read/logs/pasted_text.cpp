#include "analysis/read/logs/pasted_text.hpp"

#include <fmt/core.h>

#include <utility>

#include "analysis/read/logs/cuda_profile.hpp"
#include "analysis/read/logs/simple_streams.hpp"
#include "analysis/read/logs/text.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

std::optional<ImportedTrace> parse_pasted_text(std::string bytes, const std::string& origin) {
  if (bytes.size() > largest_pasted_text) {
    throw InputError(fmt::format("{} is larger than the limit of {} MiB for a log in text", origin,
                                 largest_pasted_text >> 20U));
  }
  const std::string text = decoded_text(std::move(bytes));
  auto log = parse_cuda_profile(text, origin);
  if (!log) {
    return parse_simple_streams(text, origin);
  }
  if (text.find("non-streamed:") != std::string::npos) {
    log->warnings.push_back(fmt::format(
        "{} also holds the output of simpleStreams, which is read only from a file of its own.",
        origin));
  }
  return log;
}

}  // namespace cuperturb
