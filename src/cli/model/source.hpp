#pragma once

#include <functional>
#include <optional>

#include "cli/model/gate.hpp"

namespace cli {

using ObjectVisitor = std::function<void(const json::value&)>;

/// Where gates and their targets' objects are read: a cluster, or files.
class Source {
 public:
  virtual ~Source() = default;

  /// Nothing if there is no such gate.
  virtual reactor::Result<std::optional<Gate>> gate(const GateId& id) = 0;

  /// Says that there is no such gate.
  virtual std::string describe_missing(const GateId& id) { return id.label() + " not found"; }

  /// Shows each whole object that the target selects, and returns a view with nothing counted.
  /// Unless that is Synced, what was shown means nothing.
  virtual targets::TargetView select(const targets::Target& target, const ObjectVisitor& visit) = 0;
};

}  // namespace cli
