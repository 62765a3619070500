#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "explain/model/gate.hpp"

namespace explain {

/// Gates and what they select, with an edge from each gate to what it depends on.
struct Graph {
  /// A gate, or the objects of a target.
  struct Vertex {
    bool is_gate = false;
    std::string kind;
    /// With its namespace. For objects it may be a label selector.
    std::string name;
    /// A gate's `state_word`, or the target's True, False, Failed or Unknown.
    std::string state;
  };

  struct Edge {
    std::size_t from;
    std::size_t to;
    std::string target;
    /// The gate wants the target False.
    bool inverted;
  };

  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};

/// The gates at the indexes `roots`, and all that they depend on.
Graph graph_of(std::span<const Gate> gates, std::vector<std::size_t> roots, reactor::WallTime now);

json::value to_json(const Graph& graph);

}  // namespace explain
