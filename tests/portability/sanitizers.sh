#!/bin/sh
# Runs test suites under the address and undefined-behaviour sanitizers, and the thread sanitizer.
#   tests/portability/sanitizers.sh                     every suite, under all three
#   tests/portability/sanitizers.sh witness recorder    these suites
#   SANITIZERS=thread tests/portability/sanitizers.sh
set -eu

cd "$(dirname "$0")/../.."
# The witness is preloaded, and so comes before the runtime. Test programs leave driver handles open.
export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0
export UBSAN_OPTIONS=print_stacktrace=1
# The recorder starts its thread in children of threaded programs too.
export TSAN_OPTIONS=halt_on_error=1:die_after_fork=0:atexit_sleep_ms=0

targets=all
pattern=.
if [ $# -gt 0 ]; then
  targets=$(printf '%s_test ' "$@")
  pattern="^($(echo "$*" | tr ' ' '|'))(\\..*)?\$"
fi

# build_and_test INSTRUMENT_INJECTION [CTEST OPTION]...
build_and_test() {
  cmake -S . -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON -DCUPERTURB_SANITIZE="$sanitizer" \
    -DCUPERTURB_SANITIZE_INJECTION="$1" -DCMAKE_CXX_FLAGS_RELEASE=-g1 >/dev/null
  shift
  ctest --test-dir "$build" -N -R "$pattern" "$@" | grep -q '^Total Tests: [1-9]' || return 0
  any_selected=true
  # shellcheck disable=SC2086 # one word for each target
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target $targets
  ctest --test-dir "$build" --output-on-failure -R "$pattern" "$@" || status=1
}

status=0
for sanitizer in ${SANITIZERS:-address,undefined thread}; do
  build=build-${sanitizer%%,*}
  any_selected=false
  if [ "$sanitizer" = thread ]; then
    # In a program built without it, this sanitizer starts a thread of its own through the witness's
    # pthread_create, and instrumented code crashes on that thread.
    build_and_test ON -LE system-programs
    build_and_test OFF -L system-programs
  else
    build_and_test ON
  fi
  if ! $any_selected; then
    echo "$0: no suite is named: $*" >&2
    exit 2
  fi
done
exit $status
