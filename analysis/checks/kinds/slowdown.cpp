#include "analysis/checks/check.hpp"
#include "analysis/checks/speed.hpp"

namespace cuperturb {

constexpr Check slowdown_check{
    .kind = FindingKind::slowdown,
    .judge = [](const Comparison& comparison) { return judge_speed(comparison, Speed::slower); },
    .needs = Needs::a_finished_pair,
    .works_on = on_totals,
    .rests_on_times = true,
    .wording = {.deed = "slows your program down",
                .state = "the work is slower",
                .letter = 's',
                .found = "The program is slower: {} changes by {}.",
                .ruled_out = "The program is not slower by {:share} or more.",
                .advice = "Take absolute times from an unprofiled run."}};

}  // namespace cuperturb
