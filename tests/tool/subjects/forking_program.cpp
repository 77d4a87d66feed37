// forking_program COMMAND...: works on the GPU, lets a forked child execute COMMAND, and works
// again. With PROFILED set it is killed between two driver calls instead.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/doubles/driver/workbench.hpp"

int main(int, char** arguments) {
  using namespace cuperturb::doubles;
  const Workbench bench;
  const auto work = [&bench] {
    bench.spin(bench.streams.front(), millisecond_ns);
    check(cuCtxSynchronize());
  };
  work();
  if (std::getenv("PROFILED") != nullptr) {
    std::raise(SIGKILL);
  }
  const pid_t child = fork();
  if (child == 0) {
    execvp(arguments[1], arguments + 1);
    _exit(127);
  }
  int status = 1;
  waitpid(child, &status, 0);
  work();
  return status == 0 ? 0 : 1;
}
