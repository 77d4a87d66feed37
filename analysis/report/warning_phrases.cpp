// Warnings, remarks on traces, and the details of causes.
#include "analysis/report/phrases.hpp"

namespace cuperturb::phrases {

const std::vector<Phrase> of_warnings{
    {labelled, "{}: {}"},
    {in_arm, "[{}] {}"},

    // The witness's and the recorder's traces
    {some_process, "a process"},
    {trace_cut_short,
     "The {}'s trace of {} is cut short: the process did not exit in an orderly way."},
    {trace_damaged, "The {}'s trace of {} is damaged or truncated; what was whole has been read."},
    {trace_lost_records, "The {}'s trace of {} lost {:n record}."},
    {trace_untimed_work,
     "The {}'s trace of {} has {:n GPU operation} without valid times, which are left out."},
    {trace_unknown_records,
     "The {}'s trace of {} has {:n record} of a kind that this version skips."},
    {library_failed, "The {} failed: {}"},
    {library_stood_aside, "The {} stood aside: {}"},
    {library_notes, "The {} notes: {}"},
    {recorder_lacks_kernels, "The recorder has no kernel for {:n launch call}."},
    {recorder_clock_off,
     "The recorder puts {:n GPU operation} before the call that submitted it; its clock is off."},
    {no_gpu_timeline, "No GPU timeline was recorded."},
    {causes_need_witness,
     "Causes were not looked for: they need the witness's trace of the same process, which "
     "'cuperturb record' keeps in the same folder."},

    // An experiment
    {experiment_unfinished, "The experiment is still running, or was killed."},
    {experiment_interrupted,
     "The experiment was interrupted; 'cuperturb run --resume' carries on with it."},
    {experiment_failed,
     "The experiment ended early: the program failed without a profiler, --prepare failed, or a "
     "profiler never started it."},
    {experiment_out_of_time, "The experiment reached --max-time before every check was settled."},
    {program_was_stopped,
     "The program was stopped {:.1f} s after its first GPU work. If its real work, or the "
     "profiler's window, begins later, this result says nothing of it: raise {}."},
    {never_run, "It was never run, or its folder is gone."},
    {ran_without_witness,
     "The program fails with the witness loaded, so it ran without it and only the supervisor "
     "watched."},
    {starts_a_container,
     "The command starts a container with {}, and from outside cuperturb may see only that, not "
     "the program in it. Mount cuperturb's install tree read-only in the container, and run it "
     "there: docs/installing.md shows how."},
    {run_unreadable, "Run {} is left out: {}"},
    {run_not_used, "[{}] The program {}, so that run is not used."},
    {failed_in_other_part,
     "A run is left out: the process {}, perhaps in another of its workloads."},
    {leftovers_ended, "Processes outlived the run and were ended; see --grace."},
    {gpu_throttled, "The GPU was throttled by heat or power during some runs."},
    {gpu_shared, "Other processes were using the GPU during some runs."},
    {metric_never_matched, "The metric {} matched no number above zero in any run."},
    {evidence_missing, "[{}] Evidence is missing: {}."},
    {output_was_cut,
     "The metric {} is read from the two ends of the output alone, since the rest was not kept. "
     "Give it to 'cuperturb run' to have all of it."},
    {witness_costs, "The witness itself changes the process's time by {}. Both arms carry it."},
    {runs_left_out, "A run took over {:g} s, so --quick left out these runs: {}.{}{}{} {}"},
    {cold_baseline, " The baseline ran first, and may have met cold caches."},
    {checks_need_them, " These checks need them, and are inconclusive: {}."},
    {job_without_timeline,
     "No run shows each kernel on the GPU, so causes there were not looked for. {}"},
    {profile_not_kept, "the profiler's own trace is not used: {}"},
    {no_causes_sought, " Causes on the GPU were not looked for."},

    // What shows that a profiler was at work
    {recorder_attached, "the recorder attached"},
    {window_opened, "it opened its window"},
    {libraries_loaded, "the program loaded {}"},
    {steps_slowed, "the steps were slower for a while"},
    {program_changed, "it changed the program"},
    {wrote_file, "it wrote {}"},
    {cupti_at_work, "CUPTI was at work in the program"},
    {tracer_attached, "a tracer was attached to the program"},
    {events_counted, "it had performance counters open"},
    {only_settings, "it only changes a setting, and has nothing to collect"},

    // One trace
    {untimed_work, "The trace has {:n GPU operation} without valid times. Such work is left out."},
    {early_work,
     "The trace has {:n GPU operation} placed before the call that submitted it, so its two clocks "
     "disagree."},
    {overdue_waits,
     "The trace has {:n wait} that ended before the work that was waited for, so its two clocks "
     "disagree."},
    {launches_without_work,
     "The trace has {:n launch call} without a kernel: records were lost, or tracing stopped "
     "first. Such bursts are not judged."},
    {closed_graphs,
     "The trace has {:n graph launch call} without the graph's kernels, which the totals leave "
     "out. nsys lists them with --cuda-graph-trace=node."},
    {work_without_call,
     "The trace has {:n kernel} without a launch call: it came before tracing began, or by a call "
     "that was not traced."},
    {no_loop, "No loop was found, so there are no steps."},
    {whose_doing,
     "In one trace this may be the program's doing or the profiler's; this settles it: {settle}"},
    {unexplained_waiting,
     "Kernels that are ready wait for other streams, which costs {:share} of the bursts' time, and "
     "no cause that was looked for explains it. {}"},
    {bursts_passed_over,
     "No cause could be looked for in {:share} of the bursts' time, where calls and GPU work do "
     "not match."},
    {causes_not_sought, "Causes that could not be looked for: {:;}."},
    {lacks_calls, "{} (no record of API calls)"},
    {lacks_one_clock, "{} (no record of one clock for calls and GPU work)"},
    {lacks_memory_kinds, "{} (no record of the kinds of memory)"},
    {lacks_stream_kinds, "{} (no record of the kinds of stream)"},
    {lacks_start, "{} (no record of the program's start)"},
    {lacks_sizes, "{} (no record of the sizes of the kernels and the GPU)"},
    {lacks_cpus, "{} (no record of the threads' CPUs)"},

    // The totals of simpleStreams
    {no_overlap, "No overlap: with streams the work takes {:time}, and without them {:time}."},
    {poor_overlap, "Poor overlap: streams hide {:share} of the {}'s time."},
    {good_overlap, "Good overlap: streams hide {:share} of the {}'s time."},
    {expected_out_of_reach,
     "The sample's \"expected\" {:.2f} ms is out of reach: it is below the {:.2f} ms that the copy "
     "takes alone."},
    {totals_have_no_causes,
     "No cause could be looked for, since the sample prints only totals. This looks for them: "
     "cuperturb run -- ./simpleStreams"},

    // Two traces
    {nothing_compared, "The traces are not of the same work: {}. Nothing is compared."},
    {no_common_kernel, "they have no kernel in common"},
    {other_shapes, "they launch the same kernels in other shapes, as for inputs of other sizes"},
    {other_kernels, "they run other kernels, or in other numbers or orders"},
    {totals_against_trace, "one is the output of simpleStreams, which names none of its work"},
    {other_stream_count, "one uses {:n stream} and the other {}"},
    {other_totals,
     "the copy takes {:time} in one and {:time} in the other, and the kernel {:time} and {:time}"},
    {other_length,
     "The traces differ in length: BEFORE has {:n kernel} and AFTER {}. Times are compared for the "
     "same amount of work."},
    {gpus_differ, "The GPUs differ ({} and {}), so times are not judged."},

    // The details of causes
    {crowded_cpus, " Here {} busy threads share {}."},
    {far_from_gpu, " Here a thread that submits work has {}, and the GPU is next to {}."},
    {cost_is_waiting, " The cost is the time that they wait: no more could be won.{}"},
    {quota_of, " Here it allows {:g} CPUs, and ran out in {:n period}."},
    {idles_in_call, " Here it is {}, called {:n time}."},
    {copies_are_pageable, " {:share} of their time is spent on pageable memory."},
    {options_may_cause, " The profiler ran with {}, which may be the cause."},
    {waits_out_a_copy,
     " One also waits out the copy before it: it takes {1:time}, against {2:time} for its kernel "
     "and {3:time} of copying."},
    {waits_out_copies,
     " One also waits out the {} copies before it: it takes {:time}, against {:time} for its "
     "kernel and {:time} of copying."},
};

}  // namespace cuperturb::phrases
