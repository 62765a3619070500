#pragma once

#include <string>

#include "explain/graph/graph.hpp"

namespace cli {

std::string to_mermaid(const explain::Graph& graph);
std::string to_dot(const explain::Graph& graph);

}  // namespace cli
