#include "injection/recorder/recording.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <string>
#include <thread>
#include <utility>

#include "injection/recorder/failure.hpp"

// CUPTI reports its own state from CUDA 12.2 on.
#define CUPERTURB_CUPTI_REPORTS_STATE (CUPTI_API_VERSION >= 20)

namespace cuperturb::recorder {

Recording::Recording()
    : mode_(mode_from_environment()),
      process_(getpid()),
      collector_(cupti_),
      flusher_(collector_, look_for_another_cupti) {}

Recording& Recording::start() {
  Recording& started = *(instance = new Recording);
  started.subscriber_ = started.cupti_.subscribe(on_callback);
  if (has_earlier_client()) {
    started.stopped_ = true;
    started.cupti_.unsubscribe(started.subscriber_);
    throw OtherToolPresent("CUPTI's records are in use by the program");
  }
  try {
    started.enable();
  } catch (...) {
    started.withdraw();
    throw;
  }
  injection::append_notice(format::NoticeCode::attached, started.mode_.name);
  shielded([&] {
    injection::append_notice(format::NoticeCode::cupti_loaded,
                             std::to_string(started.cupti_.version()));
    if (!watch_for_later_clients(started.cupti_.library(), on_later_client)) {
      injection::append_notice(format::NoticeCode::remark,
                               "a profiler that the program starts itself may be refused by CUPTI");
    }
  });
  return started;
}

void Recording::enable() {
  // This first reading may be slow, and so must not be the one that is paired with the host's
  // clock.
  std::uint64_t now = 0;
  cupti_.check(cupti_.get_timestamp(&now), "read its clock");
  if (!injection::open_trace(format::Source::recorder, read_clock)) {
    throw std::runtime_error("the trace could not be created");
  }
  if (mode_.activities.empty()) {
    watch_for_fatal_errors();
    return;
  }
  cupti_.check(cupti_.set_thread_id_type(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM),
               "use the system's thread ids");
  promise_zeroed_buffers(true);
  cupti_.check(cupti_.register_buffer_callbacks(on_buffer_wanted, on_buffer_filled),
               "take the recorder's buffers");
  enable_driver_callbacks();
  watch_for_fatal_errors();
  for (const CUpti_ActivityKind kind : mode_.activities) {
    cupti_.check(cupti_.enable_activity(kind), "record activity kind " + std::to_string(kind));
  }
  flusher_.start();
  pthread_atfork(before_fork, after_fork, nullptr);
}

void Recording::enable_driver_callbacks() {
  roles_ = driver_call_roles(cupti_);
  for (CUpti_CallbackId id = 0; id < roles_.size(); ++id) {
    if (roles_[id] == CallRole::ends_context ||
        (roles_[id] != CallRole::none && mode_.simulates_legacy_profiler)) {
      cupti_.check(cupti_.enable_callback(1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id),
                   "report the driver's calls");
    }
  }
}

void Recording::watch_for_fatal_errors() {
#if CUPERTURB_CUPTI_REPORTS_STATE
  // An older library refuses. Its next flush fails instead.
  cupti_.enable_callback(1, subscriber_, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
#endif
}

/// Spares launching threads the clearing of each buffer. If it is refused, only time is lost.
void Recording::promise_zeroed_buffers(bool promised) const {
  std::uint8_t value = promised ? 1 : 0;
  std::size_t bytes = sizeof value;
  cupti_.set_attribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &bytes, &value);
}

/// Keeps what has been recorded, and leaves CUPTI as the next client expects to find it.
void Recording::stand_aside(const std::string& reason) {
  if (!is_recording_here()) {
    return;
  }
  const std::lock_guard lock(ending_);
  if (std::exchange(ended_, true)) {
    return;
  }
  injection::append_notice(format::NoticeCode::stood_aside, reason);
  if (!mode_.activities.empty()) {
    for (const CUpti_ActivityKind kind : mode_.activities) {
      cupti_.disable_activity(kind);
    }
    const bool flushed = flusher_.finish();
    // Another thread may have been in the middle of a call, and have drawn one more buffer.
    for (int tries = 0; flushed && collector_.has_buffers_out() && tries < 10; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      cupti_.flush_all(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    }
    promise_zeroed_buffers(false);
    // The next client would be handed a buffer of ours, and might free it.
    if (!flushed || collector_.has_buffers_out()) {
      stopped_ = true;
      throw OtherToolPresent("CUPTI kept the recorder's buffers, so it takes no other subscriber");
    }
    cupti_.set_thread_id_type(CUPTI_ACTIVITY_THREAD_ID_TYPE_DEFAULT);
  }
  stopped_ = true;
  cupti_.check(cupti_.unsubscribe(subscriber_), "let the recorder go");
}

void Recording::withdraw() {
  if (stopped_.exchange(true)) {
    return;
  }
  for (const CUpti_ActivityKind kind : mode_.activities) {
    cupti_.disable_activity(kind);
  }
  cupti_.unsubscribe(subscriber_);
}

void Recording::driver_arrived() {
  if (!driver_present_.exchange(true) && mode_.simulates_legacy_profiler) {
    legacy_profiler_.start();
  }
}

bool Recording::connect_nvtx(NvtxExportTableGetter get_export_table) {
  if (!is_recording_here()) {
    return false;
  }
  if (!driver_present_ && !cupti_.survives_early_nvtx()) {
    injection::append_notice(format::NoticeCode::remark,
                             "NVTX is left out: this CUPTI crashes when NVTX precedes CUDA");
    return false;
  }
  if (!cupti_.connect_nvtx(get_export_table)) {
    injection::append_notice(format::NoticeCode::remark, "NVTX is left out: CUPTI refused it");
    return false;
  }
  return true;
}

bool Recording::finish() {
  const std::lock_guard lock(ending_);
  const auto newcomer = std::exchange(ended_, true) ? std::nullopt : copies_.describe_newcomer();
  if (newcomer) {
    injection::append_notice(format::NoticeCode::stood_aside, *newcomer);
  }
  return flush_for_the_last_time();
}

bool Recording::flush_for_the_last_time() {
  return mode_.activities.empty() || flusher_.finish();
}

bool Recording::is_recording_here() const {
  return !stopped_ && getpid() == process_;
}

void Recording::driver_call(CallRole role, const CUpti_CallbackData& call) {
  if (role == CallRole::ends_context) {
    // On the way in, while the context's names are valid; on the way out, for the work that it
    // waited for. Never forced, which would take the times from other contexts' running work.
    collector_.flush_finished();
  } else if (call.callbackSite == CUPTI_API_ENTER) {
    legacy_profiler_.call_entered(role);
  } else {
    legacy_profiler_.call_leaving(role, *static_cast<const CUresult*>(call.functionReturnValue));
  }
}

void Recording::fatal_error([[maybe_unused]] const void* data) {
#if CUPERTURB_CUPTI_REPORTS_STATE
  // CUPTI shuts itself down, and any further call would start it again.
  stopped_ = true;
  flusher_.abandon();
  const auto& [result, message] = static_cast<const CUpti_StateData*>(data)->notification;
  throw std::runtime_error("CUPTI stopped after a fatal error: " +
                           (message != nullptr ? message : cupti_.describe(result)));
#endif
}

std::uint64_t Recording::read_clock() noexcept {
  // Readers ignore a clock pair whose ticks are zero.
  std::uint64_t now = 0;
  return !instance->stopped_ && instance->cupti_.get_timestamp(&now) == CUPTI_SUCCESS ? now : 0;
}

void Recording::on_callback(void* /*user_data*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                            const void* data) noexcept {
  if (!instance->is_recording_here()) {
    return;
  }
  shielded([&] {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
      instance->driver_call(instance->roles_.at(id), *static_cast<const CUpti_CallbackData*>(data));
    } else {
      instance->fatal_error(data);
    }
  });
}

void Recording::on_buffer_wanted(std::uint8_t** buffer, std::size_t* bytes,
                                 std::size_t* most_records) noexcept {
  const Buffer lent = instance->collector_.lend_buffer();
  *buffer = lent.data();
  *bytes = lent.size();
  *most_records = 0;  // As many as fit.
}

void Recording::on_buffer_filled(CUcontext /*context*/, std::uint32_t /*stream*/,
                                 std::uint8_t* buffer, std::size_t /*bytes*/,
                                 std::size_t valid_bytes) noexcept {
  if (getpid() == instance->process_) {
    shielded([&] { instance->collector_.collect({buffer, valid_bytes}); });
  } else {
    instance->collector_.discard(buffer);
  }
}

void Recording::on_later_client(const std::string& reason) {
  instance->stand_aside(reason);
}

void Recording::look_for_another_cupti() {
  const auto newcomer = instance->copies_.describe_newcomer();
  if (newcomer && !instance->saw_another_cupti_.exchange(true)) {
    // Standing aside waits for the flushing thread, which this is.
    std::thread([reason = *newcomer] { shielded([&] { on_later_client(reason); }); }).detach();
  }
}

void Recording::before_fork() noexcept {
  if (getpid() == instance->process_) {
    instance->flusher_.pause();
  }
}

void Recording::after_fork() noexcept {
  if (getpid() == instance->process_) {
    instance->flusher_.resume();
  }
}

}  // namespace cuperturb::recorder
