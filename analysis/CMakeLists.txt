add_library(cuperturb_model STATIC
  model/cpu_set.cpp
  model/timeline.cpp
  readers/file_content.cpp
  readers/native_trace.cpp
  readers/record_decoder.cpp
  readers/record_walk.cpp
  readers/trace_clock.cpp)
target_link_libraries(cuperturb_model PUBLIC cuperturb_settings fmt::fmt-header-only)

add_library(cuperturb_analysis STATIC
  compare/arms.cpp
  compare/blocked_calls.cpp
  compare/burst_match.cpp
  compare/canary.cpp
  compare/comparison.cpp
  compare/mask_changes.cpp
  detectors/advice.cpp
  detectors/affinity.cpp
  detectors/blocking_launch.cpp
  detectors/detectors.cpp
  detectors/failures.cpp
  detectors/launch_cost.cpp
  detectors/launch_overhead.cpp
  detectors/lost_overlap.cpp
  detectors/overlap_loss.cpp
  detectors/program_speed.cpp
  detectors/serialization.cpp
  detectors/starvation.cpp
  detectors/verdicts.cpp
  digest/burst_times.cpp
  digest/bursts.cpp
  digest/gpu_work.cpp
  digest/operation_link.cpp
  digest/outstanding_work.cpp
  digest/printed_metrics.cpp
  digest/program.cpp
  digest/run_digest.cpp
  digest/thread_masks.cpp
  digest/trace_health.cpp
  report/analyze.cpp
  report/experiment_report.cpp
  report/experiment_warnings.cpp
  report/report.cpp
  report/wording.cpp
  statistics/decision.cpp
  statistics/stopping.cpp
  storage/experiment_document.cpp
  storage/supervision_document.cpp
  timeline/occupancy.cpp
  timeline/summary.cpp)
target_link_libraries(cuperturb_analysis
  PUBLIC cuperturb_model
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
