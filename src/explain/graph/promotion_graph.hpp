#pragma once

#include <span>
#include <string>
#include <vector>

#include "explain/graph/graph.hpp"
#include "explain/model/environment.hpp"

namespace explain {

/// Adds the named PromotionGates, or all if none is named, and everything upstream of them.
void add_environments(std::span<const Environment> all, const std::vector<std::string>& names,
                      Graph& graph);

}  // namespace explain
