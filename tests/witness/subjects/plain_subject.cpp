// A program that is not linked to CUDA.
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <future>
#include <string>
#include <thread>

#include "tests/witness/subjects/scenario.hpp"

namespace cuperturb::testing {
namespace {

constexpr int many_changes = 20000;
constexpr int own_status = 7;

cpu_set_t first_allowed_cpu() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  int cpu = 0;
  while (!CPU_ISSET(cpu, &allowed)) {
    ++cpu;
  }
  cpu_set_t only{};
  CPU_SET(cpu, &only);
  return only;
}

void pin(int times = 1) {
  const cpu_set_t mask = first_allowed_cpu();
  for (int count = 0; count < times; ++count) {
    errno = EDOM;
    expect(sched_setaffinity(0, sizeof mask, &mask) == 0 && errno == EDOM, "errno is untouched");
  }
}

void pin_and_restore() {
  pin();
  cpu_set_t every_cpu{};
  std::memset(&every_cpu, 0xFF, sizeof every_cpu);
  sched_setaffinity(0, sizeof every_cpu, &every_cpu);
  const cpu_set_t no_cpu{};
  expect(sched_setaffinity(0, sizeof no_cpu, &no_cpu) == -1 && errno == EINVAL, "failure shows");
}

void pin_by_syscall() {
  const cpu_set_t mask = first_allowed_cpu();
  expect(syscall(SYS_sched_setaffinity, 0, sizeof mask, &mask) == 0, "the mask is set");
  expect(syscall(SYS_close, -1) == -1 && errno == EBADF, "other calls pass through");
}

void pin_other_thread() {
  std::promise<void> pinned;
  std::thread other([&pinned] { pinned.get_future().wait(); });
  const cpu_set_t mask = first_allowed_cpu();
  pthread_setaffinity_np(other.native_handle(), sizeof mask, &mask);
  pinned.set_value();
  other.join();
}

/// Starts two threads, of which the second has a mask among its attributes.
void pin_by_attribute() {
  pthread_attr_t attributes{};
  pthread_attr_init(&attributes);
  const auto run_thread = [&attributes] {
    pthread_t thread{};
    void* result = nullptr;
    const auto echo = [](void* argument) { return argument; };
    pthread_create(&thread, &attributes, echo, &attributes);
    pthread_join(thread, &result);
    expect(result == &attributes, "argument and result pass through");
  };
  run_thread();
  const cpu_set_t mask = first_allowed_cpu();
  pthread_attr_setaffinity_np(&attributes, sizeof mask, &mask);
  run_thread();
  pthread_attr_destroy(&attributes);
}

void call_plugin(const char* function) {
  void* const plugin = dlopen(std::getenv("PLUGIN"), RTLD_NOW);
  expect(plugin != nullptr, "the plugin loads");
  reinterpret_cast<void (*)()>(dlsym(plugin, function))();
}

void let_library_narrow_midway() {
  std::thread([] {}).join();
  call_plugin("narrow_mask");
  std::thread([] {}).join();
}

void keep_few_mappings() {
  for (int count = 0; count < 1000; ++count) {
    std::thread([] { pthread_exit(nullptr); }).join();
  }
  pin(many_changes);
  std::ifstream mappings("/proc/self/maps");
  int of_trace = 0;
  for (std::string line; std::getline(mappings, line);) {
    of_trace += line.ends_with(".cptrace") ? 1 : 0;
  }
  expect(of_trace == 2, "only the header and this thread's chunk are mapped");
}

void lose_bearings() {
  for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; ++descriptor) {
    close(descriptor);
  }
  expect(chdir("/") == 0, "the folder changed");
  pin(many_changes);
}

void outgrow_file_limit() {
  constexpr rlimit limit{65536, 65536};
  setrlimit(RLIMIT_FSIZE, &limit);
  pin(many_changes);
}

void fork_then_exec() {
  if (fork() == 0) {
    pin();
    execl("/proc/self/exe", "plain_subject", "nothing", "two words", nullptr);
    _exit(EXIT_FAILURE);
  }
  wait(nullptr);
}

void wait_in_every_way() {
  const auto child = [](int status) {
    const pid_t pid = fork();
    if (pid == 0) {
      _exit(status != 0 ? status : raise(SIGKILL));
    }
    return pid;
  };
  int status = 0;
  siginfo_t ending{};
  child(1);
  wait(nullptr);
  waitpid(child(2), &status, 0);
  expect(WEXITSTATUS(status) == 2, "the status comes back");
  child(3);
  wait3(nullptr, 0, nullptr);
  wait4(child(4), nullptr, 0, nullptr);
  waitid(P_PID, child(0), &ending, WEXITED);
}

/// Neither child runs the fork handlers.
void fork_unannounced_then_die() {
  if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
    pin();
    _exit(0);
  }
  if (vfork() == 0) {
    _exit(0);
  }
  while (wait(nullptr) > 0) {
  }
  std::raise(SIGKILL);
}

void look_up_symbols() {
  double load = 0;
  getloadavg(&load, 1);
  expect(dlsym(RTLD_DEFAULT, "puts") != nullptr && dlerror() == nullptr, "success leaves no error");
  for (void* const scope : {RTLD_DEFAULT, RTLD_NEXT, dlopen(nullptr, RTLD_LAZY)}) {
    for (const char* const name : {"no_such_symbol", "cuLaunchKernel"}) {
      expect(dlsym(scope, name) == nullptr, "nothing is found");
      const char* const message = dlerror();
      expect(message != nullptr && std::strstr(message, name) != nullptr, "the error names it");
    }
  }
}

void run_local_plugin() {
  void* const plugin = dlopen(std::getenv("PLUGIN"), RTLD_NOW | RTLD_LOCAL);
  expect(plugin != nullptr, "the plugin loads");
  reinterpret_cast<void (*)()>(dlsym(plugin, "run_plugin"))();
}

}  // namespace
}  // namespace cuperturb::testing

int main(int /*count*/, char** arguments) {
  using namespace cuperturb::testing;
  return play_scenario(arguments[1], {{"nothing", [] {}},
                                      {"pin-and-restore", pin_and_restore},
                                      {"pin-by-syscall", pin_by_syscall},
                                      {"pin-other-thread", pin_other_thread},
                                      {"pin-by-attribute", pin_by_attribute},
                                      {"let-library-narrow-midway", let_library_narrow_midway},
                                      {"keep-few-mappings", keep_few_mappings},
                                      {"lose-bearings", lose_bearings},
                                      {"outgrow-file-limit", outgrow_file_limit},
                                      {"fork-then-exec", fork_then_exec},
                                      {"wait-in-every-way", wait_in_every_way},
                                      {"fork-unannounced-then-die", fork_unannounced_then_die},
                                      {"look-up-symbols", look_up_symbols},
                                      {"run-local-plugin", run_local_plugin},
                                      {"exit", [] { std::exit(own_status); }},
                                      {"_exit", [] { _exit(own_status); }},
                                      {"_Exit", [] { std::_Exit(own_status); }},
                                      {"quick_exit", [] { std::quick_exit(own_status); }}});
}
