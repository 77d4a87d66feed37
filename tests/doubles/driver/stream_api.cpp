// Streams, events and capture.
#include <utility>

#include "tests/doubles/driver/entry_points.hpp"
#include "tests/doubles/driver/simulated_gpu.hpp"

using cuperturb::doubles::gpu;
using cuperturb::doubles::ObservedCall;
using cuperturb::doubles::or_per_thread;
using cuperturb::doubles::Position;

namespace {

Position& position_of(CUevent event) {
  return *reinterpret_cast<Position*>(event);
}

CUresult answer_query(std::uint64_t end_ns) {
  return gpu().has_reached(end_ns) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult synchronize_stream(CUstream stream) {
  if (gpu().is_capturing(stream)) {
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  }
  gpu().wait_until(gpu().end_of(stream));
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  const ObservedCall call(__func__, stream, flags);
  *stream = gpu().create_stream((flags & CU_STREAM_NON_BLOCKING) == 0);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  const ObservedCall call(__func__, stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  const ObservedCall call(__func__, stream);
  return synchronize_stream(stream);
}

CUresult cuStreamSynchronize_ptsz(CUstream stream) {
  const ObservedCall call(__func__, stream);
  return synchronize_stream(or_per_thread(stream));
}

CUresult cuStreamQuery(CUstream stream) {
  const ObservedCall call(__func__, stream);
  return answer_query(gpu().end_of(stream));
}

CUresult cuStreamQuery_ptsz(CUstream stream) {
  const ObservedCall call(__func__, stream);
  return answer_query(gpu().end_of(or_per_thread(stream)));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  const ObservedCall call(__func__, stream, event, flags);
  gpu().order_after(position_of(event), stream);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  const ObservedCall call(__func__, event, flags);
  *event = reinterpret_cast<CUevent>(new Position);
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  const ObservedCall call(__func__, event);
  delete &position_of(event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  const ObservedCall call(__func__, event, stream);
  gpu().record(position_of(event), stream);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord_ptsz(CUevent event, CUstream stream) {
  const ObservedCall call(__func__, event, stream);
  gpu().record(position_of(event), or_per_thread(stream));
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  const ObservedCall call(__func__, event);
  gpu().wait_until(gpu().end_of(position_of(event)));
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  const ObservedCall call(__func__, event);
  return answer_query(gpu().end_of(position_of(event)));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  const ObservedCall call(__func__, stream, mode);
  return gpu().begin_capture(stream);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  const ObservedCall call(__func__, stream, graph);
  *graph = reinterpret_cast<CUgraph>(gpu().end_capture(stream));
  return *graph == nullptr ? CUDA_ERROR_ILLEGAL_STATE : CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  const ObservedCall call(__func__, stream, status);
  *status =
      gpu().is_capturing(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  const ObservedCall call(__func__, mode);
  thread_local CUstreamCaptureMode current = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::swap(current, *mode);
  return CUDA_SUCCESS;
}
