#pragma once

#include <functional>

#include "oracle.hpp"

namespace sim {

/// A write that cannot be taken back, and that has just landed.
struct Act {
  Sending sending;
  /// The instant that justifies it may be no earlier than this revision, nor than this time.
  Revision since = 0;
  reactor::Instant not_before;
};

/// Whether `holds` was true at any one instant between the act's bounds and its landing, in the
/// database's true history.
bool was_ever_true(const reactor::Loop& loop, const Database& database, const Act& act,
                   const std::function<bool(const Oracle&)>& holds);

}  // namespace sim
