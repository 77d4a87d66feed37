// Why the analysis says what it says. Logic may read these; report/ has their English.
#pragma once

namespace cuperturb {

enum class Reason {
  // clang-format off
  none,
  quoted,     ///< Words that came from elsewhere.
  described,  ///< The sentence is in the descriptor of the check.
  // Noise
  noisy_rounds, one_pair, one_pair_of_steps, host_changed, host_unknown, noisy_traces,
  // What is timed
  a_step, step_in_window, step_beside_main,
  time_after_warm_up, time_at_work, time_of_process, time_of_client,
  time_of_common_work, time_of_same_work, printed_metric, time_through_launches,
  time_through_idle_gpu, time_of_lone_kernels, time_with_concurrent_kernels,
  time_with_hidden_copies, time_after_window, metric_in_window,
  // Evidence that an experiment lacks
  no_round, no_profiled_success, workload_has_no_result, rank_left_no_result, witness_absent,
  witness_incomplete, witness_bypassed, witness_missed_launches, recorder_absent, window_missed,
  program_cut_off, window_holds_no_burst, no_common_burst, work_partly_differs, no_reference,
  no_reference_for_busy, no_reference_for_kernels, nothing_held_back, no_gpu_work, no_burst_grows, rank_not_profiled,
  // What clearing a profiler needs
  baseline_loses_process, differs_with_witness, prints_nan, in_a_container, traces_lost, no_sign_of_profiler,
  no_sign_of_any_kind, no_sign_before_stop, no_report, range_unmatched, session_not_started, work_never_awaited, less_work_done,
  // Evidence that two traces lack
  beyond_a_trace, not_the_same_work, empty_trace, only_totals, only_lengths, no_call_times,
  other_gpu, other_stretch, work_missing_from_trace,
  // hang and crash
  never_ready, may_be_slow, no_run_ended, rare_failure, profiler_fails_late, hangs_in, fails_in,
  process_fails, named_process, may_be_stuck, last_call_was,
  failed_call, launching, after_launching,
  // work-change
  other_amount_of_work, same_steps, same_work_so_far, stopped_apart, work_varies,
  work_differs_at_times, same_kernel_counts, covers_more,
  // memory-growth
  host_memory_of, gpu_memory, for_each_step, memory_unknown, memory_varies,
  // serialization and overlap-loss
  kernels_on_streams, graph_nodes, dependent_launches, ready_kernels_wait, next_never_queued,
  waits_added, waits_added_by, copies_run_alone, stop_fencing,
  canary_serialized, events_hold_back, threads_wait_for_their_own, kernels_never_overlap,
  copies_never_overlap, copies_never_queued, overlap_unexplained, held_or_late,
  other_gpu_has_less_room, totals_hide_nothing, totals_hide_less, totals_hide_as_much,
  totals_hide_little, totals_do_not_add_up,
  // blocking-launch
  launches, some_launches, copies, launches_and_copies, launch_of, waits_out, launches_return_early,
  blocked_before, slow_or_blocked, nothing_repeats, no_launch_calls, kernels_too_short,
  // starvation, kernel-time and launch-overhead
  launches_block, only_first_launches, gpu_mostly_idle, few_lone_kernels, little_lone_kernel_time,
  in_or_between_kernels, company_unknown,
  // residual
  kernel_launch_takes, graph_launch_takes, little_after_window, nothing_after_window,
  // affinity
  main_thread_of, threads_of, from_the_start, into_the_run, for_a_while, the_wrapper, beyond_libc,
  other_threads_too, mask_lost, mask_differs_at_times, masks_only_sampled, program_inside_profiler,
  masks_not_traced, mask_is_harmless,
  // slowdown and speedup
  same_work_slower, same_work_faster, same_work_no_slower, same_work_no_faster, no_common_progress,
  window_edges_unknown, too_short_to_time, metric_unmatched,
  // Advice that follows from the evidence
  stop_tracing_events, suspect_events, unblock_after, resume_for_rounds, raise_max_time,
  leave_out_quick, raise_runs, raise_max_runs, raise_slow_run, add_rounds, add_reference,
  labelled, in_arm,
  // The witness's and the recorder's traces
  some_process, trace_cut_short, trace_damaged, trace_lost_records, trace_untimed_work,
  trace_unknown_records, library_failed, library_stood_aside, library_notes, recorder_lacks_kernels,
  recorder_clock_off, no_gpu_timeline, causes_need_witness,
  // An experiment
  experiment_unfinished, experiment_interrupted, experiment_failed, experiment_out_of_time,
  never_run, ran_without_witness, starts_a_container, run_unreadable, run_not_used,
  failed_in_other_part, leftovers_ended, gpu_throttled, gpu_shared, metric_never_matched,
  evidence_missing, output_was_cut, witness_costs, runs_left_out, cold_baseline,
  checks_need_them, no_causes_sought, job_without_timeline, profile_not_kept, program_was_stopped,
  // What shows that a profiler was at work
  recorder_attached, window_opened, libraries_loaded, steps_slowed, program_changed, wrote_file,
  cupti_at_work, tracer_attached, events_counted, only_settings,
  // One trace
  untimed_work, early_work, overdue_waits, launches_without_work, closed_graphs, work_without_call,
  no_loop, whose_doing, unexplained_waiting, bursts_passed_over, causes_not_sought, lacks_calls,
  lacks_one_clock, lacks_memory_kinds, lacks_stream_kinds, lacks_start, lacks_sizes, lacks_cpus,
  // The totals of simpleStreams
  no_overlap, poor_overlap, good_overlap, expected_out_of_reach, totals_have_no_causes,
  // Two traces
  nothing_compared, no_common_kernel, other_shapes, other_kernels, totals_against_trace,
  other_stream_count, other_totals, other_length, gpus_differ,
  // The details of causes
  crowded_cpus, far_from_gpu, cost_is_waiting, waits_out_a_copy, waits_out_copies,
  quota_of, idles_in_call, copies_are_pageable, options_may_cause,
  // Upgrades: a figure, and its allowance
  figure_of_one_run, figure_noisy, figure_suspect, figure_no_worse, figure_slower, figure_faster,
  figure_risen, figure_fallen, figure_may_drift, figure_seems_better, costs_nothing,
  moved_time, moved_ratio, moved_count, moved_number, slowed_controls,
  built_in, from_repeats, from_visits, from_controls, from_peers, from_group,
  // Upgrades: interference
  still_found, now_found, now_worse, now_better, now_gone, may_be_new, may_be_worse,
  found_within_drift, gone_within_drift, no_longer_applies, ratio_went, baseline_worsened,
  work_differs_across,
  // Upgrades: roots and policies
  cause_is_new, cause_costs_more, in_workloads, with_setting, bound_needs_a_figure, past_the_bound,
  // Upgrades: what failed, or lacks on a side
  nothing_ran_after, nothing_ran_before, gpu_replaced, profiler_gone, profiler_new, workload_gone,
  workload_new, runs_now, fails_now, still_fails, after_lacks, before_lacks, after_lacks_checks,
  before_lacks_checks, submits_changed, trial_unfinished,
  metric_on_no_side, fails_by_itself, no_round_completed,
  // Upgrades: advice
  run_both_longer, run_trial_longer, measure_drift, examine_controls, name_all_nodes, check_the_pattern,
  // Upgrades: settings and other warnings
  setting_went, unset, unknown, more_than_the_driver, setting_partly_known, same_libcuda,
  other_libcuda, visits_differ, after_is_older, side_throttled, side_shared, commands_differ,
  kernels_replaced, other_machine, host_speed_changed, nodes_changed, setting_unanswered, of_before, of_after, of_both_sides,
  // Upgrades: fleets
  after_unreadable, node_gone, before_unreadable, node_new, upgraded_but_not_named,
  named_but_not_upgraded, control_without_figures, controls_moved, stray_folders, sound_nodes,
  worst_of_nodes, on_gpus, gpus_of_nodes, as_a_group,
  // A corrected profile
  rebuilt_within, rebuilt_from, rebuilt_untrusted, replay_is_late, replay_is_early,
  rebuilt_unchecked, work_fitted_in, peers_unknown, one_process_corrected, profile_of_other_work,
  submits_differ, streams_differ, waits_differ, submits_kernel, submits_graph, submits_copy,
  submits_memset, no_more_submits, warm_up_unchecked, only_kept_profile, little_replayed,
  replay_within, not_rebuilt, durations_stay, looks_host_bound, looks_gpu_bound, longest_range_flips,
  nodes_untimed, kernels_shortened, graphs_stay_whole, edges_count_as_busy,
  // clang-format on
  past_the_last,
};

}  // namespace cuperturb
