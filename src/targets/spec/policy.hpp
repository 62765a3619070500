#pragma once

namespace targets {

/// What the operator's flags let a Gate refer to.
struct Policy {
  bool cross_namespace_refs = true;
  bool cross_namespace_secrets = false;
};

}  // namespace targets
