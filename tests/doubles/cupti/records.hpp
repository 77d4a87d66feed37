// Turns what the driver double does into records with CUPTI's layouts.
#pragma once

#include <cupti.h>

#include <cstdint>
#include <vector>

#include "tests/doubles/driver_hooks.hpp"

namespace cuperturb::doubles::cupti {

/// As in CUPTI, threads go by pthread_self until this is called.
void use_system_thread_ids();

void record_operation(const SimulatedOperation& operation, bool pageable);
void record_whole_graph(const std::vector<SimulatedOperation>& nodes);
void record_call(CUpti_CallbackId id, const SimulatedCall& call, std::uint64_t start);
void record_wait(CUpti_ActivitySynchronizationType type, std::uint32_t stream,
                 const SimulatedCall& call, std::uint64_t start);
void record_marker(CUpti_ActivityFlag edge, std::uint32_t id, const char* text);
void record_instrumentation(std::uint64_t start);
void record_device_and_context();
void record_stream(std::uint32_t stream, bool blocking);
/// A copy between two GPUs and a call of the runtime.
void record_samples();

}  // namespace cuperturb::doubles::cupti
