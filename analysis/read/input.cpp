#include "analysis/read/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "analysis/read/logs/text.hpp"

namespace cuperturb {
namespace {

constexpr unsigned input_step = 64 * 1024;

/// zlib reads gzip only from a descriptor.
int descriptor_of(std::string_view bytes) {
  const int descriptor = memfd_create("input", MFD_CLOEXEC);
  if (pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

InputError unreadable(const std::string& origin) {
  return InputError{"cannot read " + origin + ": " + std::generic_category().message(errno)};
}

}  // namespace

Input::Input(Source source) : Source(std::move(source)) {
  open(path.empty() ? descriptor_of(bytes) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // A web server may compress a compressed file again.
  if (peek(2) == "\x1F\x8B" && is_compressed_) {
    open(descriptor_of(take(limits.bytes_in_memory)));
  }
  if (peek(1).empty() && is_compressed_) {
    throw NotATrace(origin + " is a gzip file that is empty, or cut off at its start");
  }
  encoding_ = utf16_encoding(peeked_);
  if (encoding_ != nullptr) {
    undecoded_ = std::move(peeked_);
    peeked_ = take_as_utf8(undecoded_, encoding_);
  }
  if (peek(utf8_byte_order_mark.size()) == utf8_byte_order_mark) {
    take(utf8_byte_order_mark.size());
  }
}

void Input::open(int descriptor) {
  if (descriptor < 0) {
    throw unreadable(origin);
  }
  file_.reset(gzdopen(descriptor, "r"), gzclose);
  gzbuffer(file_.get(), input_step);
  is_compressed_ = gzdirect(file_.get()) == 0;
  has_ended_ = false;
  peeked_.clear();
}

bool Input::is_plain_file() const {
  std::error_code unknown;
  return !is_compressed_ && std::filesystem::is_regular_file(path, unknown);
}

std::size_t Input::read_undecoded(char* buffer, std::size_t size) {
  const std::size_t count = gzfread(buffer, 1, size, file_.get());
  has_ended_ |= count < size;
  int status = Z_OK;
  const std::string_view message = gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    throw unreadable(origin);
  }
  if (status != Z_OK && status != Z_BUF_ERROR) {
    refuse(fmt::format("is a damaged gzip file:{}", message.substr(message.find(' '))));
  }
  if (is_compressed_) {
    const auto decompressed = static_cast<std::uint64_t>(gztell(file_.get()));
    if (decompressed > limits.decompressed_bytes) {
      refuse(fmt::format("decompresses to more than the limit of {} bytes",
                         limits.decompressed_bytes));
    }
    // A pipe has no offset.
    if (const auto compressed = gzoffset(file_.get());
        compressed >= 0 && decompressed > limits.record_bytes &&
        std::cmp_greater(decompressed / limits.expansion, compressed)) {
      refuse(fmt::format(
          "decompresses to more than the limit of {} times its size, which no trace does",
          limits.expansion));
    }
  }
  return count;
}

std::string_view Input::peek(std::size_t size) {
  while (peeked_.size() < size && !has_ended_) {
    std::string piece(input_step, '\0');
    piece.resize(read_undecoded(piece.data(), piece.size()));
    peeked_ += encoding_ == nullptr ? piece : take_as_utf8(undecoded_ += piece, encoding_);
  }
  return std::string_view(peeked_).substr(0, size);
}

std::size_t Input::read(char* buffer, std::size_t size) {
  const bool is_direct = encoding_ == nullptr;  // A large trace is then copied only once.
  const std::size_t count = (is_direct ? std::string_view(peeked_) : peek(size)).copy(buffer, size);
  peeked_.erase(0, count);
  return count + (is_direct ? read_undecoded(buffer + count, size - count) : 0);
}

std::string Input::take(std::size_t size) {
  std::string taken(peek(size));
  peeked_.erase(0, taken.size());
  return taken;
}

}  // namespace cuperturb
