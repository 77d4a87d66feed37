// Stands in for a profiler that keeps its records in the program.
#include <sys/mman.h>

#include <cstddef>
#include <tuple>

[[gnu::constructor]] static void hoard() {
  std::ignore = mmap(nullptr, std::size_t{320} << 20U, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}
