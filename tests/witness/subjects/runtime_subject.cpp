// The real CUDA runtime gets as far as cuInit on the driver double; then it wants private tables.
#include <cuda_runtime_api.h>

int main() {
  int count = 0;
  cudaGetDeviceCount(&count);
}
