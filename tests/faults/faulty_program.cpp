// Launches on the driver double, and then does something awkward: faulty_program SCENARIO
#include "tests/faults/faulty_program.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <latch>
#include <thread>
#include <vector>

#include "tests/doubles/driver/workbench.hpp"
#include "tests/witness/subjects/scenario.hpp"

namespace cuperturb::testing::faulty_program {
namespace {

void launch(std::size_t kernels) {
  static const doubles::Workbench bench;
  for (std::size_t made = 0; made < kernels; ++made) {
    bench.spin(bench.streams[0], 1);
  }
}

void launch_and_wait(std::size_t kernels) {
  launch(kernels);
  doubles::check(cuCtxSynchronize());
}

template <typename Work>
void on_threads(std::size_t count, Work work) {
  std::vector<std::jthread> threads;
  while (threads.size() < count) {
    threads.emplace_back(work);
  }
}

void exit_while_threads_launch() {
  static std::latch under_way(busy_threads);
  for (std::size_t thread = 0; thread < busy_threads; ++thread) {
    std::thread([] {
      launch(first_launches);
      under_way.count_down();
      while (true) {
        launch(1);
      }
    }).detach();
  }
  under_way.wait();
  std::exit(failure_status);
}

/// Whoever still wrote to a descriptor of its own would now write into the program's file.
void close_and_reuse_descriptors() {
  constexpr int descriptors = 256;
  for (int descriptor = 0; descriptor < descriptors; ++descriptor) {
    close(descriptor);
  }
  const int file = fileno(std::tmpfile());
  for (int descriptor = 0; descriptor < descriptors; ++descriptor) {
    dup2(file, descriptor);
  }
  launch_and_wait(many_launches);
  struct stat status {};
  expect(fstat(file, &status) == 0 && status.st_size == 0, "the program's file stays empty");
}

std::atomic<int> file_to_put_in_place{-1};
std::atomic<int> taken_descriptor{-1};

/// As another thread could, just while a trace grows. See posix_fallocate below.
void take_a_descriptor_in_use() {
  std::FILE* const file = std::tmpfile();
  taken_descriptor = fileno(file);  // Unobserved, there is none to take.
  file_to_put_in_place = fileno(file);
  launch_and_wait(many_launches);
  struct stat status {};
  expect(fstat(taken_descriptor, &status) == 0 && status.st_nlink == 0 && status.st_size == 0,
         "the program's file stays open and empty");
}

void change_directory() {
  expect(chdir("/") == 0, "there is a root");
  launch_and_wait(many_launches);
}

void start_many_threads() {
  std::latch all_started(many_threads);
  on_threads(many_threads, [&] {
    launch(1);
    all_started.arrive_and_wait();
  });
  launch_and_wait(0);
}

void write_a_file_after_many_launches() {
  launch_and_wait(many_launches);
  std::FILE* const file = std::fopen("result", "w");
  expect(file != nullptr && std::fprintf(file, "%50000s", "") > 0 && std::fclose(file) == 0,
         "the program can write its result");
}

void launch_without_system_calls() {
  constexpr auto allow = [](unsigned number) {
    return sock_filter BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1);
  };
  constexpr sock_filter allowed BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  // The double reads the clock, which on some machines only the kernel can do.
  std::array filter{sock_filter BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                    allow(SYS_clock_gettime),
                    allowed,
                    allow(SYS_getpid),  // The witness's _exit asks whose trace it closes.
                    allowed,
                    allow(SYS_exit_group),
                    allowed,
                    allow(SYS_openat),  // A host probe that falls due asks once, and does without.
                    sock_filter BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                    sock_filter BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  const sock_fprog program{filter.size(), filter.data()};
  launch(many_launches);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    _exit(failure_status);
  }
  launch(many_launches / 2);
  _exit(EXIT_SUCCESS);
}

}  // namespace
}  // namespace cuperturb::testing::faulty_program

extern "C" [[gnu::visibility("default")]] int posix_fallocate(int fd, off_t offset, off_t len) {
  using namespace cuperturb::testing::faulty_program;
  const int error = posix_fallocate64(fd, offset, len);
  if (const int file = file_to_put_in_place.exchange(-1); file >= 0) {
    taken_descriptor = dup2(file, fd);
  }
  return error;
}

int main(int /*count*/, char** arguments) {
  using namespace cuperturb::testing::faulty_program;
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  launch_and_wait(first_launches);
  std::puts("launched");
  std::fflush(stdout);
  return cuperturb::testing::play_scenario(
      arguments[1],
      {{"return", [] {}},
       {"exit", [] { std::exit(failure_status); }},
       {"_exit", [] { _exit(failure_status); }},
       {"abort", [] { std::abort(); }},
       {"kill", [] { std::raise(SIGKILL); }},
       {"exec", [] { execlp("echo", "echo", "replaced", nullptr); }},
       {"exit-while-launching", exit_while_threads_launch},
       {"close-descriptors", close_and_reuse_descriptors},
       {"take-descriptor", take_a_descriptor_in_use},
       {"change-directory", change_directory},
       {"many-threads", start_many_threads},
       {"busy-threads", [] { on_threads(busy_threads, [] { launch_and_wait(many_launches); }); }},
       {"write-a-file", write_a_file_after_many_launches},
       {"forbid-system-calls", launch_without_system_calls}});
}
