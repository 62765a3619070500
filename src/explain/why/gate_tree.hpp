#pragma once

#include "explain/source.hpp"
#include "explain/why/tree.hpp"

namespace explain {

/// How many gates one explanation looks into, and how deeply nested.
inline constexpr std::size_t max_explained_gates = 200;
inline constexpr std::size_t max_explained_depth = 32;

/// Follows what the gate waits for, through nested gates, down to the objects.
Node gate_tree(Source& source, const Gate& gate, reactor::WallTime now);

}  // namespace explain
