#include "injection/recorder/loader_tables.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <memory>
#include <span>

namespace cuperturb::recorder {
namespace {

using Address = Elf64_Addr;

std::optional<int> protection_at(Address address) {
  const std::unique_ptr<FILE, int (*)(FILE*)> maps(std::fopen("/proc/self/maps", "re"),
                                                   std::fclose);
  Address begin = 0;
  Address end = 0;
  char read = 0;
  char write = 0;
  char execute = 0;
  // NOLINTNEXTLINE(cert-err34-c): the kernel writes these numbers.
  while (maps && std::fscanf(maps.get(), "%" SCNx64 "-%" SCNx64 " %c%c%c%*[^\n]", &begin, &end,
                             &read, &write, &execute) == 5) {
    if (begin <= address && address < end) {
      return (read == 'r' ? PROT_READ : 0) | (write == 'w' ? PROT_WRITE : 0) |
             (execute == 'x' ? PROT_EXEC : 0);
    }
  }
  return std::nullopt;
}

/// Other threads may read the word, or run code on its page, meanwhile.
bool overwrite(Address& word, Address value) {
  const auto address = reinterpret_cast<Address>(&word);
  const auto page_size = static_cast<Address>(sysconf(_SC_PAGESIZE));
  void* const page = reinterpret_cast<void*>(address - address % page_size);
  const std::optional<int> protection = protection_at(address);
  if (!protection) {
    return false;
  }
  const bool is_locked = (*protection & PROT_WRITE) == 0;
  if (is_locked && mprotect(page, page_size, *protection | PROT_WRITE) != 0) {
    return false;
  }
  std::atomic_ref(word).store(value);
  return !is_locked || mprotect(page, page_size, *protection) == 0;
}

/// A loaded module's dynamic section.
struct DynamicSection {
  Address load_bias;
  Elf64_Dyn* entries;

  [[nodiscard]] Address* find(Elf64_Sxword tag) const {
    for (Elf64_Dyn* entry = entries; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) {
        return &entry->d_un.d_ptr;
      }
    }
    return nullptr;
  }

  [[nodiscard]] Address number(Elf64_Sxword tag) const {
    const Address* const value = find(tag);
    return value != nullptr ? *value : 0;
  }

  /// The loader has added the bias already, unless the section is read-only.
  template <typename Element>
  [[nodiscard]] const Element* table(Elf64_Sxword tag) const {
    const Address value = number(tag);
    return reinterpret_cast<const Element*>(value != 0 && value < load_bias ? value + load_bias
                                                                            : value);
  }

  [[nodiscard]] std::span<const Elf64_Rela> relocations(Elf64_Sxword tag,
                                                        Elf64_Sxword bytes_tag) const {
    const auto* const first = table<Elf64_Rela>(tag);
    return {first, first != nullptr ? number(bytes_tag) / sizeof *first : 0};
  }
};

DynamicSection dynamic_section_of(const dl_phdr_info& module) {
  for (const Elf64_Phdr& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type == PT_DYNAMIC) {
      return {module.dlpi_addr, reinterpret_cast<Elf64_Dyn*>(module.dlpi_addr + segment.p_vaddr)};
    }
  }
  return {module.dlpi_addr, nullptr};
}

bool holds_symbol_address(const Elf64_Rela& relocation) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
#if defined(__x86_64__)
  return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
#else
  return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
#endif
}

struct Rebinding {
  const Elf64_Dyn* exporter;
  Address original;
  Address replacement;
  bool succeeded = true;

  void apply(Address load_bias, std::span<const Elf64_Rela> relocations) {
    for (const Elf64_Rela& relocation : relocations) {
      if (holds_symbol_address(relocation) && relocation.r_offset % sizeof(Address) == 0) {
        Address& slot = *reinterpret_cast<Address*>(load_bias + relocation.r_offset);
        if (slot == original && !overwrite(slot, replacement)) {
          succeeded = false;
        }
      }
    }
  }
};

int rebind_module(dl_phdr_info* module, std::size_t /*size*/, void* data) noexcept {
  auto& rebinding = *static_cast<Rebinding*>(data);
  const DynamicSection section = dynamic_section_of(*module);
  if (section.entries != rebinding.exporter) {
    // Those without a symbol come first, and are most of a large library's.
    const auto general = section.relocations(DT_RELA, DT_RELASZ);
    rebinding.apply(section.load_bias,
                    general.subspan(std::min(general.size(), section.number(DT_RELACOUNT))));
    rebinding.apply(section.load_bias, section.relocations(DT_JMPREL, DT_PLTRELSZ));
  }
  return 0;
}

}  // namespace

bool redirect_export(const SharedLibrary& library, const char* name, void* replacement) {
  void* const original = library.find<void*>(name);
  const link_map& exporter = library.loader_entry();
  Dl_info found{};
  void* symbol = nullptr;
  if (dladdr1(original, &found, &symbol, RTLD_DL_SYMENT) == 0 || symbol == nullptr ||
      found.dli_sname == nullptr || std::strcmp(found.dli_sname, name) != 0) {
    return false;
  }
  Rebinding rebinding{exporter.l_ld, reinterpret_cast<Address>(original),
                      reinterpret_cast<Address>(replacement)};
  // The symbol comes first, so that a module which binds meanwhile is not missed.
  if (!overwrite(static_cast<Elf64_Sym*>(symbol)->st_value,
                 rebinding.replacement - exporter.l_addr)) {
    return false;
  }
  dl_iterate_phdr(rebind_module, &rebinding);
  return rebinding.succeeded;
}

bool hide_soname(const SharedLibrary& library) {
  const link_map& entry = library.loader_entry();
  Address* const text_offset = DynamicSection{entry.l_addr, entry.l_ld}.find(DT_SONAME);
  // It loses its first letter. The text itself stays whole, for symbol versions share it.
  return text_offset == nullptr || overwrite(*text_offset, *text_offset + 1);
}

}  // namespace cuperturb::recorder
