#pragma once

#include <string>
#include <vector>

namespace targets {

/// One mistake in a manifest.
struct Problem {
  /// Where it is, as a JSON pointer from the object's root: `/spec/targets/0/selector/kind`.
  std::string pointer;
  /// What is wrong and how to mend it, without the field's path.
  std::string message;
  /// Legal, but probably not what was meant. It does not make the spec invalid.
  bool warning = false;

  bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

}  // namespace targets
