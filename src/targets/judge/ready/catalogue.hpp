#pragma once

#include "targets/spec/target.hpp"

namespace targets::judging {

/// The built-in rule for a kind, from src/targets/catalogue; null if there is none. A rule that
/// names the kind wins over one for its whole group. Each is compiled when it is first asked for.
const CelRule* catalogue_rule(const k8s::Kind& kind);

}  // namespace targets::judging
