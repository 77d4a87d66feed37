// Times find_loops() on one and ten million generated submits. A linear method has a ratio near 10.
#include <cstdio>
#include <ctime>
#include <span>

#include "tests/loops/made_up_job.hpp"

namespace {

using cuperturb::SubmitMark;
using cuperturb::test::MadeUpJob;

double cpu_seconds_for(std::span<const SubmitMark> submits, std::size_t& steps) {
  const std::clock_t start = std::clock();
  const auto loops = cuperturb::find_loops(submits);
  steps = loops.empty() ? 0 : loops[0].steps.size();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void time_shape(const char* name, void (*add_more)(MadeUpJob&)) {
  constexpr std::size_t million = 1'000'000;
  MadeUpJob job;
  job.submits.reserve(11 * million);
  while (job.submits.size() < 10 * million) {
    add_more(job);
  }
  std::size_t steps = 0;
  const double small = cpu_seconds_for(std::span(job.submits).first(million), steps);
  const double large = cpu_seconds_for(job.submits, steps);
  std::printf("%-26s %7.3f %7.3f %6.1f %9zu\n", name, small, large, large / small, steps);
}

}  // namespace

int main() {
  std::printf("%-26s %7s %7s %6s %9s\n", "CPU seconds", "1 M", "10 M", "ratio", "steps");
  time_shape("training", [](MadeUpJob& job) {
    job.train(48);
    job.read_result();
  });
  time_shape("one kernel", [](MadeUpJob& job) { job.submit(1); });
  time_shape("100,000 kernels in turn", [](MadeUpJob& job) {
    job.submit(static_cast<std::uint32_t>(job.submits.size() % 100'000));
  });
  time_shape("100,000 kernels at random", [](MadeUpJob& job) { job.submit(job.below(100'000)); });
  time_shape("3 kernels at random", [](MadeUpJob& job) { job.submit(job.below(3)); });
  time_shape("1,000 threads at random", [](MadeUpJob& job) {
    job.thread = job.below(1000);
    job.submit(job.below(100));
  });
}
