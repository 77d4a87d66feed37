// Which loaded file an address belongs to.
#pragma once

#include <cstdint>
#include <string_view>

struct dl_phdr_info;

namespace cuperturb::witness {

struct Module {
  std::string_view file_name;  ///< Without folders. Empty if the address lies in no module.
  std::uintptr_t load_bias = 0;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

[[nodiscard]] std::string_view file_name_of(const char* path);
[[nodiscard]] Module describe_module(const dl_phdr_info& info);

/// Unlike dladdr, it cannot deadlock in a thread that a library's constructor waits for.
[[nodiscard]] Module module_at(const void* address);

[[nodiscard]] bool is_in_witness(const void* address);

}  // namespace cuperturb::witness
