// Interposes dlsym: the CUDA runtime opens the driver itself, so exported names alone miss it.
//
// What RTLD_NEXT and RTLD_DEFAULT mean depends on dlsym's return address. So our dlsym is a few
// instructions that ask choose_dlsym() who should answer, and then jump there.
//
// dlvsym, the driver's private export tables, and libraries that are loaded with RTLD_DEEPBIND or
// dlmopen still bypass the witness.
#include <dlfcn.h>

#include "injection/witness/cupti_clients.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/nvtx_attachment.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/wrappers.hpp"

namespace cuperturb::witness {
namespace {

void* find_watched_function(void* handle, const char* name) {
  const Entry& entry = *find_entry(name);
  void* const found = next_dlsym()(handle, name);
  if (found == nullptr) {
    return nullptr;
  }
  if (is_in_witness(found) && linked_function(entry) == nullptr) {
    // Our export must not pass for a driver. This fails, and leaves its message for dlerror.
    void* const volatile nothing = libc_dlsym()(RTLD_NEXT, name);  // volatile: no tail call
    return nothing;
  }
  return wrapper_for(entry, found);
}

}  // namespace

extern "C" [[gnu::used]] Dlsym choose_dlsym(void* handle, const char* name) {
  const bool by_scope = handle == RTLD_NEXT || handle == RTLD_DEFAULT;
  if (!by_scope && name != nullptr && name == nvtx::initializer_name && nvtx::is_watched()) {
    return nvtx::find_initializer;
  }
  const bool may_be_watched = name != nullptr && name[0] == 'c' && name[1] == 'u';
  const Entry* const entry = may_be_watched ? find_entry(name) : nullptr;
  if (entry == nullptr) {
    const Dlsym for_cupti = may_be_watched ? dlsym_for_cupti(name, by_scope) : nullptr;
    return for_cupti != nullptr ? for_cupti : next_dlsym();
  }
  // A search by scope meets our own export wherever it should.
  return by_scope && linked_function(*entry) != nullptr ? next_dlsym() : find_watched_function;
}

}  // namespace cuperturb::witness

asm(R"(
  .pushsection .text
  .globl dlsym
  .type dlsym, %function
  .p2align 4
dlsym:
  .cfi_startproc
)"
#if defined(__x86_64__)
    R"(
  endbr64
  sub $24, %rsp
  .cfi_adjust_cfa_offset 24
  mov %rdi, 0(%rsp)
  mov %rsi, 8(%rsp)
  call choose_dlsym
  mov 0(%rsp), %rdi
  mov 8(%rsp), %rsi
  add $24, %rsp
  .cfi_adjust_cfa_offset -24
  jmp *%rax
)"
#else
    R"(
  hint 34  // bti c
  stp x29, x30, [sp, -32]!
  .cfi_adjust_cfa_offset 32
  .cfi_rel_offset x30, 8
  stp x0, x1, [sp, 16]
  bl choose_dlsym
  mov x16, x0
  ldp x0, x1, [sp, 16]
  ldp x29, x30, [sp], 32
  .cfi_adjust_cfa_offset -32
  .cfi_restore x30
  br x16
)"
#endif
    R"(
  .cfi_endproc
  .size dlsym, . - dlsym
  .popsection
)");
