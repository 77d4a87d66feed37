// Upgrades and fleets.
#include "analysis/report/phrases.hpp"

namespace cuperturb::phrases {

const std::vector<Phrase> of_upgrades{
    // A figure, and its allowance
    {figure_of_one_run, "Cannot tell from a single run whether {} changed: {}."},
    {figure_noisy, "Cannot tell through the noise whether {} changed: {}."},
    {figure_suspect, "Cannot tell, but {} may be much worse: {}."},
    {figure_no_worse, "{} is no worse: {}."},
    {figure_slower, "{} is slower: {}."},
    {figure_faster, "{} is faster: {}."},
    {figure_risen, "{} has risen: {}."},
    {figure_fallen, "{} has fallen: {}."},
    {figure_may_drift, "{} has changed, though that may be drift: {}."},
    {figure_seems_better, "Cannot tell, but {} may be better: {}."},
    {costs_nothing, "It is a one-off, and costs the program nothing that matters."},
    {moved_time, "{:time} to {:time}, {}"},
    {moved_ratio, "{:.2f}× to {:.2f}×, {}"},
    {moved_count, "{:.2f} to {:.2f}, {}"},
    {moved_number, "{:.4g} to {:.4g}, {}"},
    {slowed_controls, "{} changes by {}, which only faulty controls excuse"},
    {built_in, "built in"},
    {from_repeats, "the same machine and its probes"},
    {from_visits, "{:n BEFORE result}"},
    {from_controls, "{:n control}"},
    {from_peers, "the spread of {:n node}"},
    {from_group, "{} controls, as a group"},

    // Interference
    {still_found, "{} is found, as it was before."},
    {now_found, "{} is new."},
    {now_worse, "{} is worse."},
    {now_better, "{} is better."},
    {now_gone, "{} is gone."},
    {may_be_new, "Cannot tell whether {} is new."},
    {may_be_worse, "Cannot tell whether {} is worse."},
    {found_within_drift, "{} is found now, but its cost has not clearly grown."},
    {gone_within_drift, "{} is not found now, but its cost has not clearly fallen."},
    {no_longer_applies, "{} was found before, and the check no longer applies."},
    {baseline_worsened, "{} cannot be compared, since the program is worse without any profiler."},
    {work_differs_across, "{} cannot be compared, since the program does other work."},
    {ratio_went, "Profiled over baseline, {} went from {}."},

    // Roots and policies
    {cause_is_new, "{} newly holds without any profiler{}{}. {}"},
    {cause_costs_more, "{} costs more without any profiler{}{}. {}"},
    {in_workloads, ", in {:n workload}"},
    {with_setting, ", and the setting differs in {}"},
    {bound_needs_a_figure, "{} accepts only a bounded cost, and this has no measure."},
    {past_the_bound, "That is past the {} that {} accepts."},

    // What failed, or lacks on a side
    {nothing_ran_after, "Nothing could be run: {}"},
    {nothing_ran_before, "Cannot tell: nothing could be run BEFORE: {}"},
    {gpu_replaced, "Cannot tell whether any timing changed: the GPU was {} and is {}."},
    {profiler_gone, "AFTER was not run under this profiler."},
    {profiler_new, "Cannot tell: BEFORE was not run under this profiler."},
    {workload_gone, "AFTER has no result for it.{}"},
    {workload_new, "Cannot tell: BEFORE has no result for it."},
    {runs_now, "It failed before, and runs now."},
    {fails_now, "It fails now: {}"},
    {still_fails, "It fails, as it did before: {}"},
    {after_lacks, "Cannot tell: AFTER lacks figures that BEFORE has: {}."},
    {before_lacks, "Cannot tell: BEFORE lacks figures that AFTER has: {}."},
    {after_lacks_checks, "Cannot tell: AFTER lacks results under this profiler."},
    {before_lacks_checks, "Cannot tell: BEFORE lacks results under this profiler."},
    {metric_on_no_side, "Cannot tell: neither side has figures for the metric {}."},
    {submits_changed,
     "The program does other work: its launches and copies went from {:.0f} to {:.0f}."},
    {trial_unfinished, "Cannot tell: the trial was interrupted after {:n round}."},
    {fails_by_itself, "Without any profiler it {}."},
    {no_round_completed, "No round of it was completed."},

    // Advice
    {run_both_longer, "Run more rounds (--runs) on both sides."},
    {run_trial_longer, "Run more rounds (--runs)."},
    {measure_drift,
     "Nothing shows how far this machine drifts by itself. Try the two drivers side by side with "
     "'suite --driver DIR', or give several BEFORE results from different days, or control nodes."},
    {examine_controls, "Find out what slowed the controls, and measure again."},
    {name_all_nodes, "Name every upgraded node in --nodes."},
    {check_the_pattern,
     "Check the metric's pattern against the stdout file of a run. Its numbers must be above "
     "zero."},

    // Settings and other warnings
    {setting_went, "{} ({} to {})"},
    {unset, "unset"},
    {unknown, "unknown"},
    {more_than_the_driver,
     "Something other than the driver differs, so a change need not be the driver's: {}."},
    {setting_partly_known, "One side records only its GPU and driver, so more may differ."},
    {same_libcuda,
     "The driver differs, but both sides loaded {}, so only the kernel module's change is tested."},
    {other_libcuda,
     "{} loaded {} on driver {}. A compatibility library, as in a container, can mask an upgrade."},
    {visits_differ,
     "BEFORE {} differs from the last BEFORE, and what that changes counts as drift: {}."},
    {after_is_older, "AFTER is older than BEFORE."},
    {side_throttled, "The GPU was throttled in {}."},
    {side_shared, "Other processes used the GPU in {}."},
    {commands_differ, "The commands differ: {} before, {} after."},
    {kernels_replaced,
     "{}: AFTER lacks {} of BEFORE's kernels and calls; what took their place shows only in the "
     "totals."},
    {other_machine,
     "The machine changed: AFTER ran on another GPU or CPU, and the host's time for fixed work "
     "changes by {}. So only large changes can fail. 'suite --driver DIR' compares two drivers on "
     "one machine."},
    {host_speed_changed,
     "The machine changed, or did not keep its speed: the host's time for fixed work changes by "
     "{}. Where it did, only larger changes can fail. 'suite --driver DIR' needs no steady host."},
    {nodes_changed,
     "The machine changed, or did not keep its speed, so only large changes can fail. "
     "'suite --driver DIR' needs no steady host."},
    {setting_unanswered, "Cannot tell what {} does: the workload that shows it, {}, was not run."},
    {of_before, "BEFORE: {}"},
    {of_after, "AFTER: {}"},
    {of_both_sides, "BEFORE and AFTER: {}"},

    // Fleets
    {after_unreadable, "AFTER cannot be read: {}"},
    {node_gone, "AFTER has no result."},
    {before_unreadable, "Cannot tell: BEFORE cannot be read: {}"},
    {node_new, "Cannot tell: BEFORE has no result."},
    {upgraded_but_not_named, "Cannot tell: its driver differs, but --nodes leaves it out."},
    {named_but_not_upgraded, "--nodes names it, but its driver is the same on both sides."},
    {control_without_figures, "It is no control and is not judged: a side has no figures."},
    {controls_moved,
     "{}: The controls moved far beyond the usual drift in {:n figure}, such as {} of {}, by a "
     "factor of {:.2f}. Something other than the driver has changed, and may hide a regression."},
    {stray_folders, "{}: No suite was started in this folder, so it counts as no node."},
    {sound_nodes,
     "Nothing is shown to be worse beyond its threshold and the drift that was measured."},
    {worst_of_nodes, "These are the figures of {}, the worst of {}."},
    {on_gpus, "(On {:;}.)"},
    {gpus_of_nodes, "{} of {}"},
    {as_a_group,
     "These are {} upgraded results of {} together, against the controls; not each need show it."},
};

}  // namespace cuperturb::phrases
