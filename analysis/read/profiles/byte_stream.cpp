#include "analysis/read/profiles/byte_stream.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>
#include <utility>

#include "analysis/read/logs/text.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t stream_step = 64 * std::size_t{1024};

class FileStream : public ByteStream {
 public:
  explicit FileStream(std::filesystem::path path)
      : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), &std::fclose) {
    check(file_ != nullptr);
  }

 private:
  std::size_t produce(char* buffer, std::size_t size) override {
    const std::size_t count = std::fread(buffer, 1, size, file_.get());
    check(std::ferror(file_.get()) == 0);
    return count;
  }

  void check(bool succeeded) const {
    if (!succeeded) {
      const std::string reason = std::generic_category().message(errno);
      throw InputError("cannot read " + path_.string() + ": " + reason);
    }
  }

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Moves the first bytes of `from` into the buffer.
std::size_t hand_out(std::string_view& from, char* buffer, std::size_t size) {
  const std::size_t count = from.copy(buffer, size);
  from.remove_prefix(count);
  return count;
}

class MemoryStream : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : bytes_(bytes) {}

 private:
  std::size_t produce(char* buffer, std::size_t size) override {
    return hand_out(bytes_, buffer, size);
  }

  std::string_view bytes_;
};

class GzipStream : public ByteStream {
 public:
  GzipStream(std::unique_ptr<ByteStream> compressed, std::string origin, const ImportLimits& limits)
      : compressed_(std::move(compressed)), origin_(std::move(origin)), limits_(limits) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + with_gzip_header) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

 private:
  std::size_t produce(char* buffer, std::size_t size) override {
    const auto wanted = static_cast<uInt>(std::min(size, mebibyte));
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer);
    zlib_.avail_out = wanted;
    while (zlib_.avail_out == wanted && !has_ended_) {
      inflate_some();
    }
    const std::size_t count = wanted - zlib_.avail_out;
    bytes_out_ += count;
    check_size();
    return count;
  }

  void inflate_some() {
    refill();
    const uInt available = zlib_.avail_in;
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    bytes_in_ += available - zlib_.avail_in;
    if (status == Z_STREAM_END) {
      // Another member may follow, as pigz and cat write them. Anything else is padding.
      refill();
      has_ended_ = zlib_.avail_in == 0 || *zlib_.next_in != static_cast<Bytef>(gzip_magic[0]);
      inflateReset(&zlib_);
    } else if (status == Z_BUF_ERROR) {
      has_ended_ = true;
    } else if (status != Z_OK) {
      throw InputError(fmt::format("{} is a damaged gzip file: {}", origin_,
                                   zlib_.msg != nullptr ? zlib_.msg : zError(status)));
    }
  }

  void refill() {
    if (zlib_.avail_in == 0) {
      zlib_.next_in = reinterpret_cast<Bytef*>(input_.data());
      zlib_.avail_in = static_cast<uInt>(compressed_->read(input_.data(), input_.size()));
    }
  }

  void check_size() const {
    if (bytes_out_ > limits_.decompressed_bytes) {
      throw InputError(fmt::format("{} decompresses to more than the limit of {} bytes", origin_,
                                   limits_.decompressed_bytes));
    }
    if (bytes_out_ > limits_.record_bytes && bytes_out_ / limits_.expansion > bytes_in_) {
      throw InputError(
          fmt::format("{} decompresses to more than the limit of {} times its size, which no trace "
                      "does",
                      origin_, limits_.expansion));
    }
  }

  std::unique_ptr<ByteStream> compressed_;
  std::string origin_;
  ImportLimits limits_;
  z_stream zlib_{};
  std::array<char, stream_step> input_{};
  std::uint64_t bytes_in_ = 0;
  std::uint64_t bytes_out_ = 0;
  bool has_ended_ = false;
};

class Utf16Stream : public ByteStream {
 public:
  explicit Utf16Stream(std::unique_ptr<ByteStream> text) : text_(std::move(text)) {
    const std::string_view first = text_->peek(2);
    is_big_endian_ = first == "\xFE\xFF" || first.front() == '\0';
    if (first == byte_order_mark()) {
      text_->rest(first.size());
    }
  }

 private:
  [[nodiscard]] std::string byte_order_mark() const {
    return is_big_endian_ ? "\xFE\xFF" : "\xFF\xFE";
  }

  std::size_t produce(char* buffer, std::size_t size) override {
    if (unread_.empty()) {
      std::string piece = text_->rest(stream_step);
      if (piece.size() == stream_step && is_first_of_a_pair(piece.substr(stream_step - 2))) {
        piece += text_->rest(2);
      }
      decoded_ = decoded_text(byte_order_mark() + piece);
      unread_ = decoded_;
    }
    return hand_out(unread_, buffer, size);
  }

  [[nodiscard]] bool is_first_of_a_pair(const std::string& unit) const {
    return (static_cast<unsigned char>(unit[is_big_endian_ ? 0 : 1]) & 0xFCU) == 0xD8U;
  }

  std::unique_ptr<ByteStream> text_;
  bool is_big_endian_ = false;
  std::string decoded_;
  std::string_view unread_;
};

}  // namespace

std::size_t ByteStream::read(char* buffer, std::size_t size) {
  const std::size_t count = peeked_.copy(buffer, size);
  peeked_.erase(0, count);
  return count + fill(buffer + count, size - count);
}

std::string_view ByteStream::peek(std::size_t size) {
  if (const std::size_t held = peeked_.size(); held < size) {
    peeked_.resize(size);
    peeked_.resize(held + fill(&peeked_[held], size - held));
  }
  return std::string_view(peeked_).substr(0, size);
}

std::string ByteStream::rest(std::size_t limit) {
  std::string bytes;
  for (std::size_t count = 1; count > 0 && bytes.size() < limit;) {
    const std::size_t held = bytes.size();
    bytes.resize(held + std::min(stream_step, limit - held));
    count = read(&bytes[held], bytes.size() - held);
    bytes.resize(held + count);
  }
  return bytes;
}

std::size_t ByteStream::fill(char* buffer, std::size_t size) {
  std::size_t filled = 0;
  for (std::size_t count = 1; count > 0 && filled < size; filled += count) {
    count = produce(buffer + filled, size - filled);
  }
  return filled;
}

std::unique_ptr<ByteStream> stream_of_file(const std::filesystem::path& file) {
  return std::make_unique<FileStream>(file);
}

std::unique_ptr<ByteStream> stream_of_bytes(std::string_view bytes) {
  return std::make_unique<MemoryStream>(bytes);
}

std::unique_ptr<ByteStream> gunzipped(std::unique_ptr<ByteStream> compressed, std::string origin,
                                      const ImportLimits& limits) {
  return std::make_unique<GzipStream>(std::move(compressed), std::move(origin), limits);
}

std::unique_ptr<ByteStream> as_utf8(std::unique_ptr<ByteStream> text) {
  if (is_utf16(text->peek(stream_step))) {
    return std::make_unique<Utf16Stream>(std::move(text));
  }
  if (text->peek(utf8_byte_order_mark.size()) == utf8_byte_order_mark) {
    text->rest(utf8_byte_order_mark.size());
  }
  return text;
}

}  // namespace cuperturb
