#include "reactor/http/inflater.hpp"

#include <array>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

namespace reactor::http {

struct Inflater::Parts {
  z_stream stream{};
  bool ended = false;
  std::array<char, std::size_t{16} << 10U> output{};
};

Inflater::Inflater() : parts_(std::make_unique<Parts>()) {
  // Adding 16 selects gzip's header and checksum.
  if (inflateInit2(&parts_->stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(&parts_->stream); }

Result<std::string_view> Inflater::inflate(std::string_view& input) {
  auto& [stream, ended, output] = *parts_;
  std::size_t size = 0;
  if (!ended) {
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    stream.avail_out = static_cast<uInt>(output.size());
    const int code = ::inflate(&stream, Z_NO_FLUSH);
    // Z_BUF_ERROR only says that it needs more input.
    if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) {
      return Error{std::string("the answer is not valid gzip: ") +
                   (stream.msg != nullptr ? stream.msg : zError(code))};
    }
    ended = code == Z_STREAM_END;
    input.remove_prefix(input.size() - stream.avail_in);
    size = output.size() - stream.avail_out;
  }
  if (ended && !input.empty()) return Error{"the answer goes on after its gzip stream"};
  return std::string_view(output.data(), size);
}

bool Inflater::ended() const { return parts_->ended; }

}  // namespace reactor::http
