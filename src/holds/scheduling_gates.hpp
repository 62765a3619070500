#pragma once

#include <span>
#include <string>
#include <vector>

#include "k8s/cache/projection.hpp"
#include "reactor/http/message.hpp"
#include "targets/target_set.hpp"

namespace holds {

inline const k8s::Resource pod_resource{{"v1", "Pod"}, "pods", true};

/// The fields of a pod that `scheduling_gates_of` reads.
k8s::Fields scheduling_gate_fields();

/// The names of a pod's scheduling gates that stand for a Gate or ClusterGate, such as
/// `gate.sh/credentials`. A pod that is being deleted has none.
std::vector<std::string> scheduling_gates_of(const boost::json::value& pod);

/// Whether `scheduling_gates_of` would find any. Nearly every pod is ruled out unparsed.
bool is_held(const k8s::Projected& pod);

/// The target that is True while the gate that `entry` stands for is open.
targets::Target gate_target(const std::string& pod_ns, const std::string& entry);

/// A scheduling gate whose gate is open.
struct Release {
  std::string entry;
  targets::Proof proof;
};

/// Removes these entries and no other, from this very version of the pod.
reactor::http::Request release_request(const k8s::Identity& pod, std::span<const Release> releases);

}  // namespace holds
