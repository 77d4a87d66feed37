// Meets the other ranks in an Open MPI barrier. It loads the library itself, so that building the
// tests needs no MPI.
#include <dlfcn.h>

#include <cstdio>

int main() {
  void* const mpi = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
  if (mpi == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const auto call = [mpi](const char* name, auto... arguments) {
    return reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(mpi, name))(arguments...) == 0;
  };
  void* const world = dlsym(mpi, "ompi_mpi_comm_world");
  int size = 0;
  const bool met = call("MPI_Init", nullptr, nullptr) && call("MPI_Comm_size", world, &size) &&
                   call("MPI_Barrier", world) && call("MPI_Finalize");
  std::printf("met %d ranks\n", size);
  return met ? 0 : 1;
}
