#include "tool/experiment/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tool/formats/plain_text.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

constexpr const char* clear_line = "\r\033[K";

std::string time_until(Nanoseconds moment) {
  const Nanoseconds seconds = std::max<Nanoseconds>(1, (moment - clock_now()) / second + 1);
  return seconds < 120 ? fmt::format("{} s", seconds) : fmt::format("{} min", (seconds + 30) / 60);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (!shown_.empty()) {
    std::fputs(clear_line, stderr);
  }
}

void Progress::announce(std::string activity, Nanoseconds until_next_look,
                        Nanoseconds until_last_round) {
  const Nanoseconds now = clock_now();
  activity_ = std::move(activity);
  began_ = now;
  next_reminder_ = 120 * second;
  next_look_at_ = until_next_look > 0 ? now + until_next_look : 0;
  last_round_at_ = until_last_round > until_next_look ? now + until_last_round : 0;
  refresh();
}

void Progress::refresh() {
  if (!on_terminal_) {
    // The first run has no timeout, and a log must show where the job stands still.
    if (began_ != 0 && clock_now() - began_ >= next_reminder_) {
      fmt::print(stderr, "cuperturb: still at it after {} min: {}\n",
                 next_reminder_ / (60 * second), printable(activity_));
      next_reminder_ *= 2;
    }
    return;
  }
  std::string line;
  if (next_look_at_ != 0) {
    line = fmt::format("about {} left", time_until(next_look_at_));
    line += last_round_at_ != 0 ? fmt::format(" (at most {}), ", time_until(last_round_at_)) : ", ";
  }
  line = shortened(printable(line + activity_), terminal_width() - 1);
  if (line != shown_) {
    std::fprintf(stderr, "%s%s", clear_line, line.c_str());
    shown_ = std::move(line);
  }
}

}  // namespace cuperturb
