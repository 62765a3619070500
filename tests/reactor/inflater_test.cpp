#include <gtest/gtest.h>
#include <zlib.h>

#include "reactor/http/wire.hpp"

namespace reactor::http {
namespace {

/// The gzip stream of `text`, `times` times over. Each is flushed apart, so all but the first
/// compress to the same bytes, and a huge stream is quick to make. It then lacks its end.
std::string gzipped(std::string text, std::size_t times = 1) {
  z_stream stream{};
  EXPECT_EQ(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
  const auto deflated = [&](int flush) {
    std::string out(deflateBound(&stream, text.size()) + 64, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    deflate(&stream, flush);
    return out.substr(0, out.size() - stream.avail_out);
  };
  std::string all = deflated(times == 1 ? Z_FINISH : Z_FULL_FLUSH);
  const std::string again = times == 1 ? "" : deflated(Z_FULL_FLUSH);
  for (std::size_t i = 1; i < times; ++i) all += again;
  deflateEnd(&stream);
  return all;
}

/// The body of an answer that says it is compressed, or else the error.
std::string read_gzip(const std::string& body, std::size_t size, bool with_length = true,
                      BodySink sink = {}) {
  const std::string length = "Content-Length: " + std::to_string(body.size()) + "\r\n";
  const std::string bytes =
      "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n" + (with_length ? length : "") + "\r\n" + body;
  const Request request{.accept_gzip = true, .sink = std::move(sink)};
  ResponseReader reader(request);
  for (std::string_view rest = bytes; !reader.done();) {
    const std::string_view piece = rest.substr(0, size);
    rest.remove_prefix(piece.size());
    if (const auto fed = reader.feed(piece); !fed) return fed.error().message;
  }
  return reader.take().body;
}

TEST(Gzip, InflatesTheSameHoweverTheBytesAreSplit) {
  std::string text;
  for (int i = 0; i < 20000; ++i) text += std::to_string(i % 7);
  const std::string body = gzipped(text);
  for (std::size_t size = 1; size < body.size() + 80; ++size) {
    ASSERT_EQ(read_gzip(body, size, size % 2 == 0), text) << size;
  }
}

TEST(Gzip, ADamagedStreamIsAnError) {
  const std::string body = gzipped("hello");
  const std::string cut = body.substr(0, body.size() - 1);
  EXPECT_EQ(read_gzip(cut, 9), "the answer's gzip stream is cut short");
  EXPECT_EQ(read_gzip(cut, 9, false), "the answer's gzip stream is cut short");
  EXPECT_EQ(read_gzip(body + "x", 9), "the answer goes on after its gzip stream");
  EXPECT_EQ(read_gzip(cut + "x", 9), "the answer is not valid gzip: incorrect length check");
  EXPECT_EQ(read_gzip("hello", 9), "the answer is not valid gzip: incorrect header check");
}

TEST(Gzip, WhatItInflatesToIsLimited) {
  const std::string body = gzipped(std::string(std::size_t{1} << 20U, 'a'), 1025);
  EXPECT_EQ(read_gzip(body, 4096), "the answer is larger than 64 MiB");
  std::size_t taken = 0;
  const BodySink count = [&](std::string_view bytes) {
    taken += bytes.size();
    return true;
  };
  EXPECT_EQ(read_gzip(body, 4096, true, count), "the answer inflates to more than 1024 MiB");
  EXPECT_LE(taken, ResponseReader::max_inflated_bytes);
}

}  // namespace
}  // namespace reactor::http
