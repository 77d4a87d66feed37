#include "injection/witness/kernel_names.hpp"

#include "injection/common/trace_writer.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/ticks.hpp"

namespace cuperturb::witness {
namespace {

using namespace kernel_names_detail;

constinit DriverCall function_get_name("cuFuncGetName");
constinit DriverCall kernel_get_name("cuKernelGetName");

void forget_kernel_name(Word handle) {
  if (std::atomic<Word>* const slot = find_slot(bucket_of(handle), handle)) {
    *slot = 0;
  }
}

void store_name(Word handle, const char* name, Word origin_bit) {
  injection::append(format::NameRecord{{}, format::NameSpace::kernel, handle, ticks()}, name);
  forget_kernel_name(handle);
  Bucket& bucket = bucket_of(handle);
  std::atomic<Word>* const vacant = find_slot(bucket, 0);
  (vacant != nullptr ? *vacant : bucket[ticks() % bucket.size()]) = handle | origin_bit;
}

template <typename Predicate>
void forget_handles_if(Predicate matches) {
  for (Bucket& bucket : named_handles) {
    for (std::atomic<Word>& slot : bucket) {
      if (matches(slot.load(std::memory_order_relaxed))) {
        slot = 0;
      }
    }
  }
}

}  // namespace

void name_kernel(Word handle, const char* name) {
  store_name(handle, name, 0);
}

void ensure_kernel_named(Word handle) {
  if (handle == 0 || is_kernel_named(handle)) {
    return;
  }
  // A launch takes either kind of handle, and nothing tells them apart.
  const char* name = nullptr;
  const bool found = function_get_name(&name, handle) == Result::success ||
                     kernel_get_name(&name, handle) == Result::success;
  store_name(handle, found && name != nullptr ? name : "", asked_bit);
}

void note_derived_kernel(Word handle) {
  // Libraries derive a handle before every launch. A name from the driver holds until an unload.
  std::atomic<Word>* const slot = find_slot(bucket_of(handle), handle);
  if (slot != nullptr && (slot->load(std::memory_order_relaxed) & asked_bit) == 0) {
    *slot = 0;
  }
}

void forget_asked_kernel_names() {
  forget_handles_if([](Word stored) { return (stored & asked_bit) != 0; });
}

void forget_kernel_names() {
  forget_handles_if([](Word stored) { return stored != 0; });
}

}  // namespace cuperturb::witness
