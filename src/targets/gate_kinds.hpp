#pragma once

#include <string>

#include "k8s/api/resource.hpp"
#include "targets/spec/target.hpp"

namespace targets {

inline const k8s::Resource gate_resource{{std::string(api_version), "Gate"}, "gates", true};
inline const k8s::Resource cluster_gate_resource{
    {std::string(api_version), "ClusterGate"}, "clustergates", false};

inline bool is_gate_kind(const k8s::Kind& kind) {
  return kind == gate_resource.kind || kind == cluster_gate_resource.kind;
}

/// A gate's namespace says which kind it is.
inline const k8s::Resource& resource_of_gate(std::string_view ns) {
  return ns.empty() ? cluster_gate_resource : gate_resource;
}

}  // namespace targets
