#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "gates/decide/evaluate.hpp"
#include "k8s/api/resource.hpp"
#include "reactor/result.hpp"

namespace explain {

namespace json = boost::json;

/// Which Gate or ClusterGate. With no name, all of them in the namespace; with neither, all.
struct GateId {
  bool cluster_scoped = false;
  std::string ns;
  std::string name;

  /// Known without discovery, which a narrow Role need not allow.
  k8s::Resource resource() const;
  std::string path() const { return resource().path(ns, name); }
  /// `Gate shop/web` or `ClusterGate freeze`.
  std::string label() const;
  /// How to name it on a command line: `web -n shop` or `clustergate/freeze`.
  std::string argument() const;

  auto operator<=>(const GateId&) const = default;
};

/// Reads `NAME`, `gate/NAME` or `clustergate/NAME`. A Gate is taken to be in `ns`.
reactor::Result<GateId> parse_gate_id(std::string_view text, std::string_view ns);

/// Reads each text as `parse_gate_id` does, and drops repeats.
reactor::Result<std::vector<GateId>> parse_gate_ids(const std::vector<std::string>& texts,
                                                    std::string_view ns);

/// Whether it is Gate or ClusterGate.
bool is_gate_kind(const k8s::Kind& kind);

/// An object's `apiVersion` and `kind`.
k8s::Kind kind_of(const json::value& object);

/// `Deployment shop/web`, or without a namespace `Node one`.
std::string object_label(std::string_view kind, std::string_view ns, std::string_view name);

/// A gate object, with its spec, status and override parsed.
struct Gate {
  /// The default policy refuses nothing: only the operator knows its own flags.
  explicit Gate(json::value whole,
                const targets::Policy& policy = {.cross_namespace_secrets = true});

  /// Why the stored status is out of date with the gate's spec or override; empty if it is not.
  std::string staleness(reactor::WallTime now) const;

  /// The status that an operator would write for these views, once consolidation was over.
  gates::Status decide(std::span<const targets::TargetView> views, reactor::WallTime now) const;

  json::value object;
  GateId id;
  std::int64_t generation;
  gates::Spec spec;
  gates::Status status;
  gates::Override override_;
};

/// `Opened`, `Closed`, `Stalled`, or `Pending` if the status is stale.
std::string_view state_word(const Gate& gate, reactor::WallTime now);

/// The status's message, or why the status is stale.
std::string state_message(const Gate& gate, reactor::WallTime now);

/// A `List` object of the gates.
json::value as_list(std::span<const Gate> gates);

}  // namespace explain
