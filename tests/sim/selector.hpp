#pragma once

#include <optional>
#include <string_view>

#include "database.hpp"

namespace sim {

/// Whether the object matches a selector of `matchLabels` and `matchExpressions`.
bool has_labels(const Version& version, const json::value& selector);

/// Turns kubectl's syntax, such as `app=p,tier in (a,b),!old`, into `matchExpressions`. Empty if
/// the text is malformed.
std::optional<json::value> parse_label_selector(std::string_view text);

}  // namespace sim
