#include "injection/recorder/buffer_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace cuperturb::recorder {

BufferPool::BufferPool(std::size_t count, std::size_t buffer_bytes)
    : buffer_bytes_(buffer_bytes), lent_(count) {
  const std::size_t bytes = count * buffer_bytes;
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot reserve buffers for CUPTI");
  }
  memory_ = {static_cast<std::uint8_t*>(memory), bytes};
}

BufferPool::~BufferPool() {
  munmap(memory_.data(), memory_.size());
}

Buffer BufferPool::lend() noexcept {
  // Lowest first, so that the same few buffers are reused and the rest are never touched.
  for (std::size_t index = 0; index < lent_.size(); ++index) {
    if (!lent_[index].exchange(true)) {
      return slot(index);
    }
  }
  return {};
}

bool BufferPool::take_back(const std::uint8_t* buffer) noexcept {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(buffer) - reinterpret_cast<std::uintptr_t>(memory_.data());
  if (offset >= memory_.size()) {
    return false;
  }
  const std::size_t index = offset / buffer_bytes_;
  const Buffer returned = slot(index);
  std::fill(returned.begin(), returned.end(), 0);
  lent_[index] = false;
  return true;
}

std::vector<Buffer> BufferPool::lent_buffers() const {
  std::vector<Buffer> buffers;
  for (std::size_t index = 0; index < lent_.size(); ++index) {
    if (lent_[index]) {
      buffers.push_back(slot(index));
    }
  }
  return buffers;
}

Buffer BufferPool::slot(std::size_t index) const noexcept {
  return memory_.subspan(index * buffer_bytes_, buffer_bytes_);
}

}  // namespace cuperturb::recorder
