#include "analysis/report/wording.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include "analysis/model/cpu_set.hpp"

namespace cuperturb {
namespace {

constexpr double shown_as_factor = 2;

std::string three_digits(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

std::string signed_percent(double ratio) {
  const double percent = (ratio - 1) * 100;
  if (std::abs(percent) < 0.05) {
    return "+0.0";
  }
  return fmt::format("{:+.{}f}", percent, std::abs(percent) < 9.95 ? 1 : 0);
}

std::string abridged(const std::string& name) {
  constexpr std::size_t longest = 60;
  return clipped(name, longest, "...");
}

}  // namespace

std::string clipped(const std::string& text, std::size_t longest, const char* ellipsis) {
  if (text.size() <= longest) {
    return text;
  }
  std::size_t end = longest;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
    --end;
  }
  return text.substr(0, end) + ellipsis;
}

std::string duration_text(double nanoseconds) {
  double value = nanoseconds;
  for (const char* unit : {"ns", "µs", "ms"}) {
    if (std::abs(value) < 999.5) {
      return fmt::format("{} {}", value == 0 ? "0" : three_digits(value), unit);
    }
    value /= 1000;
  }
  return three_digits(value) + " s";
}

std::string change_text(double ratio) {
  return ratio < shown_as_factor ? signed_percent(ratio) + "%" : three_digits(ratio) + "×";
}

std::string change_text(double ratio, double low, double high) {
  // Two rounds can give bounds of ten digits, which read like a fault.
  constexpr double widest_shown = 1000;
  if (high > widest_shown * ratio) {
    return change_text(ratio) + " (too uncertain to bound)";
  }
  const auto bound = ratio < shown_as_factor ? signed_percent : three_digits;
  return fmt::format("{} ({} to {})", change_text(ratio), bound(low), bound(high));
}

std::string bytes_text(double bytes) {
  double value = bytes / 1024;
  for (const char* unit : {"KiB", "MiB"}) {
    if (std::abs(value) < 999.5) {
      return fmt::format("{} {}", three_digits(value), unit);
    }
    value /= 1024;
  }
  return three_digits(value) + " GiB";
}

std::string share_text(double share) {
  const double percent = share * 100;
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 9.95 ? 1 : 0);
}

std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ending_text(Ending ending, int code) {
  switch (ending) {
    case Ending::exited:
      return fmt::format("exits with status {}", code);
    case Ending::signalled:
      return fmt::format("is killed by signal {} ({})", code, strsignal(code));
    case Ending::timed_out:
      return "does not finish before the timeout";
    case Ending::stopped:
      return "is stopped on purpose";
    case Ending::never_ready:
      return "prints nothing that matches --ready before the timeout";
    case Ending::ended_unready:
      return "ends before it prints anything that matches --ready";
    case Ending::ended_under_load:
      return "ends before its --load client is done";
    case Ending::load_failed:
      return fmt::format("has its --load client fail with status {}", code);
    case Ending::interrupted:
      break;
  }
  return "is interrupted";
}

std::string kernel_text(const std::string& symbol) {
  return abridged(kernel_name(symbol));
}

std::string rank_list_text(const std::set<int>& ranks) {
  return range_list({ranks.begin(), ranks.end()});
}

std::string ranks_label(const std::set<int>& ranks) {
  return (ranks.size() == 1 ? "Rank " : "Ranks ") + rank_list_text(ranks);
}

std::string place_text(const Place& place) {
  std::string text;
  const auto add = [&text](const std::string& value, const std::string& phrase) {
    text += value.empty() ? "" : (text.empty() ? "" : ", ") + phrase;
  };
  add(place.call, place.call);
  add(place.kernel,
      "kernel " + abridged(place.kernel) + (place.shape.empty() ? "" : " (" + place.shape + ")"));
  add(place.stream, "stream " + place.stream);
  add(place.range, "NVTX range '" + abridged(place.range) + "'");
  return text;
}

}  // namespace cuperturb
