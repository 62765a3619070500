#pragma once

#include <memory>
#include <string_view>

#include "reactor/result.hpp"

namespace reactor::http {

/// Inflates one gzip stream that arrives in pieces of any size.
class Inflater {
 public:
  Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Consumes some of `input`, and returns at most 16 KiB, which last until the next call. Call it
  /// until it returns no bytes: only then is `input` used up.
  Result<std::string_view> inflate(std::string_view& input);

  /// Whether the stream has come to its end, with the right checksum.
  bool ended() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reactor::http
