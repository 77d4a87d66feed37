#include "analysis/checks/check.hpp"
#include "analysis/checks/speed.hpp"

namespace cuperturb {

constexpr Check speedup_check{
    .kind = FindingKind::speedup,
    .judge = [](const Comparison& comparison) { return judge_speed(comparison, Speed::faster); },
    .needs = Needs::a_finished_pair,
    .works_on = on_totals,
    .rests_on_times = true,
    .wording = {.deed = "speeds your program up",
                .state = "the work is faster",
                .letter = 'f',
                .found = "The program is faster: {} changes by {}.",
                .ruled_out = "The program is not faster by {:share} or more.",
                .advice = "Do not take the profiled time for the real one. Profilers can keep "
                          "clocks high and threads awake."}};

}  // namespace cuperturb
