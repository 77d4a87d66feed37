#include "injection/witness/modules.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace cuperturb::witness {
namespace {

/// The loader gives the main program no name.
std::string_view module_name(const char* path) {
  return file_name_of(*path != '\0' ? path : reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
}

}  // namespace

std::string_view file_name_of(const char* path) {
  if (path == nullptr) {
    return {};
  }
  const char* const slash = std::strrchr(path, '/');
  return slash == nullptr ? path : slash + 1;
}

Module describe_module(const dl_phdr_info& info) {
  Module found{module_name(info.dlpi_name), info.dlpi_addr, UINTPTR_MAX, 0};
  for (const auto& segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    if (segment.p_type == PT_LOAD) {
      found.begin = std::min(found.begin, info.dlpi_addr + segment.p_vaddr);
      found.end = std::max(found.end, info.dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
  }
  return found;
}

Module module_at(const void* address) {
#if __GLIBC_PREREQ(2, 35)
  // Takes no lock, which another thread could have held when this process was forked.
  dl_find_object object{};
  if (_dl_find_object(const_cast<void*>(address), &object) != 0) {
    return {};
  }
  return {module_name(object.dlfo_link_map->l_name), object.dlfo_link_map->l_addr,
          reinterpret_cast<std::uintptr_t>(object.dlfo_map_start),
          reinterpret_cast<std::uintptr_t>(object.dlfo_map_end)};
#else
  struct Search {
    std::uintptr_t address;
    Module found;
  } search{reinterpret_cast<std::uintptr_t>(address), {}};
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& [wanted, found] = *static_cast<Search*>(data);
    found = describe_module(*info);
    return found.begin <= wanted && wanted < found.end ? 1 : 0;
  };
  return dl_iterate_phdr(visit, &search) == 0 ? Module{} : search.found;
#endif
}

bool is_in_witness(const void* address) {
  return module_at(address).begin == module_at(reinterpret_cast<void*>(&is_in_witness)).begin;
}

}  // namespace cuperturb::witness
