// A libcuda.so.1 that passes everything on to libreal_driver.so beside it, and plants the faults
// that a file `plant` there names, each with the share of time that it adds:
//   cuLaunchKernel 0.15
//   cuMemsetD8Async 0.1
//   spin 0.1             the workloads' kernel, whose first parameter is its duration
#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <unordered_map>

namespace {

using Clock = std::chrono::steady_clock;

double planted_in(std::string_view subject) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&planted_in), &self);
  std::ifstream plants(std::filesystem::path(self.dli_fname).parent_path() / "plant");
  double share = 0;
  for (std::string name; plants >> name >> share;) {
    if (name == subject) {
      return share;
    }
  }
  return 0;
}

/// Not through dlsym itself, where the witness would hand out its own functions.
template <typename Function>
Function* real(const char* name) {
  const auto libc_dlsym =
      reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.34"));
  return reinterpret_cast<Function*>(libc_dlsym(dlopen("libreal_driver.so", RTLD_LAZY), name));
}

/// Reading the clock would add a twentieth to a short call by itself, so one call pays for several.
/// Their number divides no burst, or the same call of each would always be the one.
template <typename Call>
CUresult slowed_by(double share, Call call) {
  constexpr unsigned calls_paid_for = 7;
  thread_local unsigned calls = 0;
  if (share == 0 || ++calls % calls_paid_for != 0) {
    return call();
  }
  const Clock::time_point before = Clock::now();
  const Clock::time_point begin = Clock::now();
  const CUresult result = call();
  const Clock::time_point end = Clock::now();
  const auto reading = begin - before;
  const auto until = end + calls_paid_for * share * (end - begin - reading) - 4 * reading;
  while (Clock::now() < until) {
  }
  return result;
}

bool is_spin(CUfunction kernel) {
  static const auto name_of = real<decltype(cuKernelGetName)>("cuKernelGetName");
  thread_local std::unordered_map<CUfunction, bool> known;
  const auto [entry, is_new] = known.try_emplace(kernel);
  if (const char* name = ""; is_new && name_of(&name, reinterpret_cast<CUkernel>(kernel)) == 0) {
    entry->second = std::string_view(name).find("4spinE") != std::string_view::npos;
  }
  return entry->second;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void** parameters, void** extra) {
  static const auto launch = real<decltype(cuLaunchKernel)>("cuLaunchKernel");
  static const double in_call = planted_in("cuLaunchKernel");
  static const double in_kernel = planted_in("spin");
  std::uint64_t duration = 0;
  std::array<void*, 2> changed{};
  if (in_kernel > 0 && is_spin(kernel)) {
    duration = *static_cast<std::uint64_t*>(parameters[0]);
    duration += static_cast<std::uint64_t>(in_kernel * static_cast<double>(duration));
    changed = {&duration, parameters[1]};
    parameters = changed.data();
  }
  return slowed_by(in_call, [&] {
    return launch(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream,
                  parameters, extra);
  });
}

CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, std::size_t count,
                         CUstream stream) {
  static const auto fill = real<decltype(cuMemsetD8Async)>("cuMemsetD8Async");
  static const double share = planted_in("cuMemsetD8Async");
  return slowed_by(share, [&] { return fill(memory, value, count, stream); });
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  constexpr int version_with_status = 12000;
  static const auto get = real<decltype(cuGetProcAddress)>("cuGetProcAddress_v2");
  const CUresult result = get(name, function, version, flags, status);
  const std::string_view wanted = name;
  const bool is_plain = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) == 0;
  if (wanted == "cuGetProcAddress" && version >= version_with_status) {
    *function = reinterpret_cast<void*>(&cuGetProcAddress);
  } else if (wanted == "cuLaunchKernel" && is_plain) {
    *function = reinterpret_cast<void*>(&cuLaunchKernel);
  } else if (wanted == "cuMemsetD8Async" && is_plain) {
    *function = reinterpret_cast<void*>(&cuMemsetD8Async);
  }
  return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
