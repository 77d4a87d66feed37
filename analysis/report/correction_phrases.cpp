#include "analysis/report/phrases.hpp"

namespace cuperturb::phrases {

const std::vector<Phrase> of_corrections{
    {rebuilt_within,
     "Rebuilt by cuperturb, not recorded. It predicts {1:n wait} to within {0:share} of the time."},
    {replay_within,
     "A replay without the profiler predicts {1:n wait} to within {0:share} of the time."},
    {rebuilt_from, "The GPU's durations are those of {}, and the times of calls those of run {}."},
    {rebuilt_untrusted,
     "The rebuilt timeline cannot be trusted: it misses {1:n wait} by {0:share} of the time, and "
     "the bound is {2:share}. {3}"},
    {replay_is_late,
     "It is late, as when the profiler lengthens kernels or hides overlap within a graph or a "
     "stream. A lighter profile may do better."},
    {replay_is_early,
     "It is early, as when the profile lacks work, or something that is not replayed holds the "
     "GPU or the waiting thread up."},
    {little_replayed,
     "The rebuilt timeline cannot be trusted: {:share} of the profile's GPU work cannot be tied to "
     "the unprofiled run's calls."},
    {nodes_untimed,
     "The rebuilt timeline cannot be trusted: CUPTI's serializing kind leaves most kernels of a "
     "graph without times, and the profile has {:n graph}. Try a profile that does not serialize."},
    {kernels_shortened,
     "Each kernel is shortened by the {:time} that CUPTI's serializing kind adds to it."},
    {graphs_stay_whole,
     "The profile shows {:n graph} without the kernels inside, so how many of those run at once is "
     "unknown, and the gaps between them count as busy."},
    {edges_count_as_busy,
     "As in any profile, a kernel's length includes starting and ending it. These kernels are so "
     "short that this may be {:share} of their time, so by their own clocks the GPU is less busy "
     "and fewer run at once."},
    {rebuilt_unchecked,
     "The rebuilt timeline cannot be checked: the unprofiled run never waits for this work."},
    {warm_up_unchecked,
     "Warm-up is rebuilt too, but it is not checked, and is in none of the figures."},
    {work_fitted_in,
     "{:n operation} had no twin in the unprofiled run. Such work is fitted in between the rest, "
     "and shortened if it does not fit."},
    {peers_unknown,
     "A communication kernel's length includes waiting for its peers. It keeps the length that it "
     "had under the profiler, so how long it waits without one, and what it overlaps, is unknown."},
    {only_kept_profile,
     "The experiment keeps only the GPU work of the script's own trace. For its operators and "
     "stacks too, name that trace with --trace."},
    {one_process_corrected, "The profile has {} processes. Only the busiest, {}, is corrected."},
    {not_rebuilt, "The timeline without the profiler cannot be rebuilt: {}"},
    {durations_stay, "The replay takes the kernels' durations from this profile."},

    {looks_host_bound, "The program looks host-bound, but without the profiler it is GPU-bound."},
    {looks_gpu_bound,
     "The program looks GPU-bound, but without the profiler the GPU waits for the host."},
    {longest_range_flips,
     "The range '{}' seems to take longest, but without the profiler '{}' does."},

    {profile_of_other_work, "{} is not of the same work as run {}: at its submit {}, {}"},
    {submits_differ, "the profile has {}, and the run has {}"},
    {streams_differ, "{} goes to another stream"},
    {waits_differ, "only one of them waits before {}"},
    {submits_kernel, "the kernel {:kernel} ({})"},
    {submits_graph, "a graph"},
    {submits_copy, "a copy of {:n byte}"},
    {submits_memset, "a memset of {:n byte}"},
    {no_more_submits, "ended"},
};

}  // namespace cuperturb::phrases
