// What checks say. The reason for an inconclusive verdict continues "Cannot tell: ".
#include "analysis/report/phrases.hpp"

namespace cuperturb::phrases {

constexpr const char* try_a_metric = "Compare a figure that the program prints, with --metric.";
constexpr const char* try_a_seed = "Fix the program's seed and inputs.";
constexpr const char* try_a_seed_or_metric =
    "Fix the program's seed and inputs, or compare it with --metric.";
constexpr const char* try_doctor = "See the warnings, and run 'cuperturb doctor'.";

const std::vector<Phrase> of_verdicts{
    {none, ""},
    {quoted, "{}"},
    {described, ""},

    // Noise
    {noisy_rounds, "{} changes by {} over {:n round}"},
    {one_pair, "one pair of runs cannot show how much the figures vary"},
    {one_pair_of_steps, "{} changes by {}, which one pair of runs can neither prove nor rule out"},
    {host_changed, "{} changes by {}, but the machine's own speed changed between the two runs"},
    {host_unknown,
     "{} changes by {}, but nothing shows that the machine kept its speed between the two runs"},
    {noisy_traces, "{} changes by {}, and two runs can differ by that much"},

    // What is timed
    {a_step, "a step"},
    {step_in_window, "a step in the profiler's window"},
    {step_beside_main, "a step of a loop that runs beside the main one"},
    {time_after_warm_up, "the time after warm-up"},
    {time_at_work, "the time from first submit to last wait"},
    {time_of_process, "the time from exec to exit"},
    {time_of_client, "the time of the --load client"},
    {time_of_common_work, "the time for the work that both runs reach"},
    {time_of_same_work, "the time for the same work"},
    {printed_metric, "the metric {}"},
    {time_through_launches, "the program's time, if the GPU hid none of the extra launch cost,"},
    {time_through_idle_gpu, "the program's time, through an idle GPU,"},
    {time_of_lone_kernels, "the time of kernels that run alone"},
    {time_with_concurrent_kernels, "the time of bursts with concurrent kernels"},
    {time_with_hidden_copies, "the time of bursts with overlapped copies"},
    {metric_in_window, "the metric {}, in a window of the run,"},
    {time_after_window, "the time after the window"},

    // Evidence that an experiment lacks
    {no_round, "no round was completed", "Run the experiment again."},
    {no_profiled_success, "in no profiled run did the program do all its work",
     "Make the profiled run succeed first."},
    {workload_has_no_result, "the workload has no result", "See the warnings."},
    {rank_left_no_result, "this rank left no result in {:n run}",
     "See the launcher's output in the run's folder, which every node must be able to write."},
    {witness_absent,
     "the witness could not be loaded into the program (it is static or setuid, or LD_PRELOAD was "
     "dropped), or its trace is gone",
     try_a_metric},
    {witness_incomplete, "the witness missed one of the program's processes or lost records",
     try_a_metric},
    {witness_bypassed,
     "the program loads the CUDA driver, but the witness saw no call to it; a library that is "
     "preloaded ahead of the witness can hide them",
     try_a_metric},
    {witness_missed_launches, "the witness missed launches that the recorder saw", try_a_metric},
    {recorder_absent, "the recorder did not attach, so the program was not profiled", try_doctor},
    {window_missed,
     "the profiler's window never opened, or only after the GPU work, so the program was not "
     "profiled",
     "Check its delay or trigger, and the stderr file of a profiled run."},
    {program_cut_off, "the run succeeds, but under the profiler {} is ended or left running",
     "Read the stderr file of a profiled run, and make the profiler wait for the program."},
    {window_holds_no_burst, "the profiler's window holds no whole burst that every run has",
     "Widen the window."},
    {no_common_burst, "no burst of GPU work is the same in every run", try_a_seed_or_metric},
    {work_partly_differs, "part of the GPU work differs from run to run and cannot be compared",
     try_a_seed_or_metric},
    {no_reference, "no reference timeline shows what the GPU does without the profiler",
     "See any warnings, and run 'cuperturb doctor'."},
    {no_reference_for_busy, "no reference timeline shows how busy the GPU is", try_doctor},
    {no_reference_for_kernels, "nothing shows how long the kernels take without the profiler",
     try_doctor},
    {nothing_held_back,
     "The canary passes, and what time is added goes to the host, not to work that waits its "
     "turn."},
    {no_gpu_work, "The program submits no GPU work."},
    {no_burst_grows, "No burst of GPU work takes longer."},
    {rank_not_profiled, "this rank was not profiled", "Report on a rank that --ranks names."},

    // What clearing a profiler needs
    {baseline_loses_process, "even without the profiler, {} {}",
     "Read the stderr file of a baseline run."},
    {differs_with_witness, "the program behaves differently with the witness in it than bare",
     "Compare the stdout and stderr files of a bare run with those of a baseline run."},
    {prints_nan, "the program prints NaN or inf, and only under the profiler",
     "Compare the stdout files of a baseline and a profiled run."},
    {in_a_container, "the program runs in a container, out of sight",
     "Run cuperturb inside the container."},
    {traces_lost, "traces that the runs left are gone", "See the warnings."},
    {no_sign_of_profiler, "nothing shows that this profiler was active{}",
     "Check that it collects, and before any stop. If the program ends by itself, a file written "
     "into {run} shows that. '-p none' is the control."},
    {no_sign_of_any_kind, ": no library, tracer, CUPTI call or written file"},
    {no_sign_before_stop, " before the program was stopped: no library, tracer or CUPTI call"},
    {no_report, "the profiler wrote no report, so it collected nothing",
     "Check its filters and triggers, and read the output of a profiled run."},
    {range_unmatched, "nsys wrote no report, so its capture range never began",
     "Unless the range's name is a registered string, put NSYS_NVTX_PROFILER_REGISTER_ONLY=0 "
     "before nsys. Check the domain after @ too."},
    {session_not_started, "'nsys launch' collects nothing until 'nsys start', and wrote no report",
     "Use 'nsys profile'."},
    {work_never_awaited, "the program never waits for its GPU work, so only submitting is timed",
     "Let it synchronize before it exits, or compare it with --metric."},
    {less_work_done, "the profiled runs launch fewer kernels in their time", try_a_metric},

    // Evidence that two traces lack
    {beyond_a_trace, "A trace does not show what happens after it ends."},
    {not_the_same_work, "the traces are not of the same work",
     "Trace the same program, with the same input, twice."},
    {empty_trace, "a trace lists no kernel and no copy",
     "See the warnings, and trace the program again."},
    {only_totals, "simpleStreams prints only totals"},
    {only_lengths, "a trace does not say when its work ran"},
    {no_call_times, "a trace does not say when its calls were made"},
    {other_gpu, "the GPUs differ"},
    {other_stretch, "the traces do not time the same stretch of work"},
    {work_missing_from_trace, "much of the GPU work is missing from a trace, or hidden in graphs"},

    // hang and crash
    {never_ready, "A run that takes {:time} alone is not ready after {:time}{}."},
    {may_be_slow, "profiled runs reach the timeout, but may only be slow", "Raise --timeout."},
    {no_run_ended, "no profiled run came to an end", "Raise --timeout."},
    {rare_failure, "the profiled program {} in only {} of {:n run}, which may be chance"},
    {profiler_fails_late, "the program exits with status 0, but then the profiler {}",
     "Read the stderr file of a profiled run in the experiment's folder."},
    {process_fails, "The run succeeds, but under the profiler {} {}."},
    {named_process, "the process {}"},
    {may_be_stuck, "the profiled program had long submitted nothing when it was stopped",
     "If it may only have been slow to start, raise --stop-after. Otherwise run it without, and "
     "with --timeout."},
    {hangs_in, ": it is in {}"},
    {fails_in, ", in {}"},
    {last_call_was, "; its last driver call was {}"},
    {failed_call, "{}, which failed"},
    {launching, "{}, launching {:kernel}"},
    {after_launching, "{}, after launching {:kernel}"},

    // work-change
    {other_amount_of_work,
     "The program submits other work: every profiled run submits more, or less, than any baseline "
     "run. One piece is submitted {:n time} instead of {}."},
    {same_steps, "After warm-up, every run submits the same kernels, shapes and transfers."},
    {same_work_so_far, "As far as both runs come, they submit the same work."},
    {stopped_apart, "the runs were stopped, and differ in what they had submitted by then",
     try_a_seed},
    {work_varies, "the work differs from run to run even without the profiler", try_a_seed},
    {work_differs_at_times, "the work differs in {} of {:n profiled run}, which may be chance",
     "Run more rounds, and fix the program's seed and inputs."},
    {same_kernel_counts, "Both run the same kernels equally often."},
    {covers_more, "kernels run more often in one trace, which may only cover more of the program"},

    // memory-growth
    {host_memory_of, "The peak memory of {}"},
    {gpu_memory, "The memory in use on the GPU"},
    {for_each_step, ", by {:bytes} in each step"},
    {memory_unknown, "No sample shows the memory of the program's own processes."},
    {memory_varies, "memory grows in only {} of {:n run}"},

    // serialization and overlap-loss
    {kernels_on_streams, "Kernels on different streams"},
    {graph_nodes, "Kernels that overlapped inside a graph launch"},
    {dependent_launches, "Dependent launches that overlapped on one stream"},
    {ready_kernels_wait, "kernels that are ready wait while another kernel runs"},
    {next_never_queued,
     "each launch returns only after its kernel has ended, so the next is never queued"},
    {canary_serialized,
     "under the profiler no two kernels can run together, not even the canary's"},
    {events_hold_back,
     "under the profiler an event recorded on one stream holds back the other streams"},
    {threads_wait_for_their_own,
     "Fewer kernels may run at once because each thread waits for its own, but none waits for "
     "another stream."},
    {kernels_never_overlap, "Kernels hardly run together even {alone}."},
    {copies_never_overlap, "Copies hardly overlap other work even {alone}."},
    {waits_added, "the program now waits before it turns to another stream"},
    {waits_added_by,
     "the program now waits before it turns to another stream, and calls {} {:n time} instead of "
     "{}"},
    {copies_run_alone, "Copies no longer overlap other work: {}."},
    {stop_fencing,
     "Turn off the waits that the tool or the framework adds around each kernel. Kokkos adds them "
     "for any tool that does not decline them."},
    {copies_never_queued,
     "Copies no longer overlap other work: calls wait for their work, so the next is never "
     "queued."},
    {overlap_unexplained, "bursts that overlap take longer, but nothing shows why",
     "Look for overlap in the profiler's own timeline."},
    {held_or_late,
     "the traces do not show whether work waited for other streams or was submitted late"},
    {other_gpu_has_less_room, "less overlaps, but the other GPU may have less room for it"},
    {totals_hide_nothing,
     "Copies no longer overlap the kernel: with streams the work takes {:time} instead of "
     "{:time}."},
    {totals_hide_less,
     "Copies overlap less with the kernel: with streams the work takes {:time} instead of "
     "{:time}."},
    {totals_hide_as_much, "Streams hide about as much as before, or more."},
    {totals_hide_little, "Overlap saves little of the time even in BEFORE."},
    {totals_do_not_add_up, "the copy and the kernel do not add up to the time without streams",
     "Run the sample again."},

    // blocking-launch
    {launches, "Launches"},
    {some_launches, "On some ranks, or for a while, launches"},
    {copies, "Asynchronous copies"},
    {launches_and_copies, "Launches and asynchronous copies"},
    {launch_of, "the launch of {:kernel}"},
    {waits_out, ": {} waits out {:time} of work"},
    {launches_return_early, "Launches return before their kernels end."},
    {blocked_before, "Launches wait for their kernels in BEFORE already."},
    {slow_or_blocked, "{} takes much longer, but may be slow rather than blocked",
     "Try a version of the program whose kernels and copies last a millisecond or more."},
    {nothing_repeats, "nothing is launched twice, and the canary gave no answer",
     "Let the program repeat its work and wait for it."},
    {no_launch_calls, "a trace has no launch calls"},
    {kernels_too_short,
     "the kernels are too few or too short to tell a blocked launch from a slow one"},

    // starvation, kernel-time and launch-overhead
    {launches_block, "Launches block, so they have no cost apart from their work."},
    {only_first_launches, "Nothing is launched twice, and a first launch is mostly loading."},
    {gpu_mostly_idle, "The GPU is mostly idle even {alone}."},
    {few_lone_kernels, "Kernels that run alone do not set the program's pace."},
    {little_lone_kernel_time, "Kernels that run alone make up little of the kernels' time."},
    {in_or_between_kernels, "the work takes longer, either in its kernels or between them",
     "Compare the profiler's own kernel durations with those of --details."},
    {company_unknown,
     "kernels take longer, but a trace does not say whether they ran alone or waited for others"},

    // residual
    {kernel_launch_takes, ", and a kernel launch takes {:time} instead of {:time}"},
    {graph_launch_takes, ", and a graph launch takes {:time} instead of {:time}"},
    {little_after_window,
     "the work after the profiler's window is too little, or differs between runs",
     "Let the program run on for longer, with a fixed seed."},
    {nothing_after_window, "The program does not run on after the profiler stops."},

    // affinity
    {main_thread_of, "the main thread of {}"},
    {threads_of, "{:n thread} started in {}"},
    {from_the_start, "from the start"},
    {into_the_run, "{:time} into the run"},
    {for_a_while, "{}, for {:time}"},
    {the_wrapper, "The wrapper"},
    {beyond_libc, "Something that bypasses libc"},
    {other_threads_too, " It affects {:n other thread}."},
    {mask_lost, "Without the profiler {} has {} {}; with it, never.{}"},
    {mask_differs_at_times, "a CPU mask differs in only {} of {:n run}"},
    {masks_only_sampled,
     "sampled masks do not differ, but without the witness a brief change can be missed",
     "Use a dynamically linked program, and a profiler that keeps LD_PRELOAD."},
    {program_inside_profiler, "the profiler runs the program inside a process of its own",
     "Compare /proc/self/status from inside the program."},
    {mask_is_harmless, "No thread inherits the mask, and it is too brief to cost anything."},
    {masks_not_traced, "the threads' CPUs are not compared"},

    // slowdown and speedup
    {same_work_slower, "The same work takes {:time} instead of {:time}."},
    {same_work_faster, "The same work takes only {:time} instead of {:time}."},
    {same_work_no_slower, "The same work takes no longer."},
    {same_work_no_faster, "The same work is no quicker."},
    {no_common_progress,
     "the runs were stopped, and no common sequence of GPU work shows how far each had come",
     try_a_metric},
    {window_edges_unknown,
     "the time that the profiler's window takes to open and close cannot be told from the "
     "program's",
     "Use cudaProfilerStart, or compare a figure that the program prints, with --metric."},
    {too_short_to_time, "without the witness in it, the program is too short to be timed",
     "Let it run for longer, or compare it with --metric."},
    {metric_unmatched, "{} matched no number above zero in both runs of any round",
     "Check its pattern against the stdout file of a run."},

    // Advice that follows from the evidence
    {stop_tracing_events,
     "Turn off event tracing (nsys: --cuda-event-trace=false), or raise "
     "CUDA_DEVICE_MAX_CONNECTIONS so that streams do not share a queue. Either took a burst on "
     "four streams from 8.0 ms back to 2.0."},
    {suspect_events, "Events are recorded between these launches. {}"},
    {unblock_after,
     "Unset CUDA_LAUNCH_BLOCKING in the run behind AFTER, and turn off any setting of its profiler "
     "that waits after each call."},
    {resume_for_rounds, "Run the other rounds with 'cuperturb run --resume'."},
    {raise_max_time, "Run more rounds: raise --max-time."},
    {leave_out_quick,
     "Run more rounds: leave out --quick, or add them with --resume DIR --runs 5."},
    {raise_runs, "Run more rounds (--runs)."},
    {raise_max_runs, "Run more rounds (--max-runs), quieten the machine or raise --threshold."},
    {add_rounds,
     "Add rounds with 'cuperturb run --resume DIR --runs N', where N is the new total."},
    {add_reference, "'cuperturb run --resume DIR --runs {}' adds a reference run."},
    {raise_slow_run, "Raise --slow-run, or leave out --quick."},
};

}  // namespace cuperturb::phrases
