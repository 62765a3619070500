#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include <boost/container_hash/hash.hpp>
#include <fmt/core.h>

#include "reactor/loop.hpp"

namespace sim {

/// What happened in one run, and the first thing that went wrong.
class Journal {
 public:
  /// With `trace`, every note is printed.
  Journal(reactor::Loop& loop, bool trace) : loop_(loop), start_(loop.now()), trace_(trace) {}

  void note(std::string_view what, std::string_view detail = {}) {
    boost::hash_combine(digest_, (loop_.now() - start_).count());
    boost::hash_combine(digest_, what.size() + detail.size());
    if (trace_) print(what, detail);
  }

  bool tracing() const { return trace_; }

  /// For text that is worth making only while tracing. It is no part of the digest.
  void print(std::string_view what, std::string_view detail) const {
    fmt::print(stderr, "{:10.4f} {} {}\n", seconds(), what, detail);
  }

  void fail(std::string_view invariant, std::string_view detail) {
    note(invariant, detail);
    if (failure_.empty()) failure_ = fmt::format("{} at {:.4f}s: {}", invariant, seconds(), detail);
  }

  /// Empty while every invariant holds.
  const std::string& failure() const { return failure_; }

  /// Equal for two runs that did the same things at the same times.
  std::size_t digest() const { return digest_; }

 private:
  double seconds() const { return std::chrono::duration<double>(loop_.now() - start_).count(); }

  reactor::Loop& loop_;
  reactor::Instant start_;
  bool trace_;
  std::size_t digest_ = 0;
  std::string failure_;
};

}  // namespace sim
