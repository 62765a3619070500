#pragma once

#include <string>

#include "cel/value.hpp"

namespace cel {

/// What `string(value)` gives, for a value that is no list, map, optional or error.
std::string text_of(Value value);

/// A Timestamp in RFC 3339, in UTC.
std::string timestamp_text(Value timestamp);

}  // namespace cel
