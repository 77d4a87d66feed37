#!/bin/sh
# Runs the experiments of "What profilers do" in docs/results.md, and prints their reports.
# Usage: interference.sh PREFIX RESULTS [EXPERIMENT]...
# PREFIX is a build tree with its tests. It needs a GPU, nsys, ncu and each script's framework.
set -eu

scripts=$(dirname "$0")
cuperturb=$1/bin/cuperturb
event_queue=$1/libexec/cuperturb/event-queue
windows=$1/tests/workloads/windows
results=$2
shift 2
[ $# -gt 0 ] || set -- event-trace event-queue ranges delay stopped training training-ncu \
  compiled compiled-ncu graph teardown cupy jax jax-ncu

# torch.compile's pool of compilers takes longer to start and end than the training itself.
export TORCHINDUCTOR_COMPILE_THREADS=1
# Symbols would only lengthen the writing of its report.
nsys='nsys --resolve-symbols=false'

run() {
  echo "=== $experiment"
  "$cuperturb" run -o "$results/$experiment" --runs "${ROUNDS:-5}" "$@"
}

# With one work queue, tracing events serializes the streams.
events="$nsys --cuda-event-trace=true"
run_on_one_queue() (
  export CUDA_DEVICE_MAX_CONNECTIONS=1
  run "$@"
)

for experiment; do
  case $experiment in
    event-trace) run --explain -p 'nsys --cuda-event-trace=true' -- "$event_queue" ;;
    event-queue) run -p nsys -p ncu -- "$event_queue" ;;
    ranges)
      run_on_one_queue -p "$nsys -c cudaProfilerApi --capture-range-end=stop" \
        -p "$events -c cudaProfilerApi --capture-range-end=stop" \
        -p "$events -c nvtx -p middle -e NSYS_NVTX_PROFILER_REGISTER_ONLY=0" -- "$windows" 150
      ;;
    delay) run_on_one_queue -p "$events --delay=1 --duration=1" -- "$windows" 800 ;;
    stopped) run_on_one_queue --stop-after 1.5 -p "$events" -- "$windows" 1000000 ;;
    training) run -p "$nsys" -p torch -- python3 "$scripts/torch_training.py" ;;
    training-ncu) run -p ncu -- python3 "$scripts/torch_training.py" ;;
    compiled) run -p "$nsys" -p torch -- python3 "$scripts/torch_training.py" --compile ;;
    compiled-ncu) run -p 'ncu --launch-count 80' -- python3 "$scripts/torch_training.py" --compile ;;
    graph) run -p "$nsys" -p ncu -p torch -- python3 "$scripts/torch_graph.py" ;;
    teardown) run -p 'TEARDOWN_CUPTI=1 torch' -- python3 "$scripts/torch_graph.py" ;;
    cupy) run -p "$nsys" -p ncu -- python3 "$scripts/cupy_loop.py" ;;
    jax) run -p "$nsys" -- python3 "$scripts/jax_loop.py" ;;
    # JAX waits outside the driver, so the whole loop is one burst, which ncu must cover.
    jax-ncu) run -p 'ncu --launch-count 1000' -- python3 "$scripts/jax_loop.py" ;;
    *)
      echo "$0: there is no experiment '$experiment'" >&2
      exit 2
      ;;
  esac
done
