#include "explain/model/gate.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "k8s/api/json.hpp"
#include "k8s/api/names.hpp"
#include "targets/spec/field.hpp"

namespace explain {

k8s::Resource GateId::resource() const {
  return {{std::string(targets::api_version), cluster_scoped ? "ClusterGate" : "Gate"},
          cluster_scoped ? "clustergates" : "gates",
          !cluster_scoped};
}

std::string GateId::label() const { return object_label(resource().kind.name, ns, name); }

std::string GateId::argument() const {
  if (cluster_scoped) return "clustergate/" + name;
  return ns.empty() ? name : name + " -n " + ns;
}

reactor::Result<GateId> parse_gate_id(std::string_view text, std::string_view ns) {
  const std::size_t slash = text.find('/');
  std::string kind(slash == std::string_view::npos ? "gate" : text.substr(0, slash));
  boost::to_lower(kind);
  if (kind.ends_with(".gate.sh")) kind.resize(kind.find('.'));
  if (kind.ends_with('s')) kind.pop_back();
  const std::string_view name = text.substr(slash + 1);
  if ((kind != "gate" && kind != "clustergate") || !k8s::is_dns_subdomain(name)) {
    return reactor::Error{fmt::format(
        "{} does not name a gate; write NAME or clustergate/NAME, and give a namespace with -n",
        targets::quote(text))};
  }
  const bool cluster_scoped = kind == "clustergate";
  return GateId{cluster_scoped, std::string(cluster_scoped ? "" : ns), std::string(name)};
}

reactor::Result<std::vector<GateId>> parse_gate_ids(const std::vector<std::string>& texts,
                                                    std::string_view ns) {
  std::vector<GateId> ids;
  for (const std::string& text : texts) {
    auto id = parse_gate_id(text, ns);
    if (!id) return id.error();
    if (std::ranges::find(ids, *id) == ids.end()) ids.push_back(std::move(*id));
  }
  return ids;
}

bool is_gate_kind(const k8s::Kind& kind) {
  return kind.api_version == targets::api_version &&
         (kind.name == "Gate" || kind.name == "ClusterGate");
}

k8s::Kind kind_of(const json::value& object) {
  return {std::string(k8s::string_at(object, {"apiVersion"})),
          std::string(k8s::string_at(object, {"kind"}))};
}

std::string object_label(std::string_view kind, std::string_view ns, std::string_view name) {
  if (name.empty()) return std::string(kind);
  return fmt::format("{} {}{}{}", kind, ns, ns.empty() ? "" : "/", name);
}

Gate::Gate(json::value whole, const targets::Policy& policy)
    : object(std::move(whole)),
      id{.cluster_scoped = kind_of(object).name == "ClusterGate",
         .name = std::string(k8s::string_at(object, {"metadata", "name"}))},
      generation(k8s::integer_at(object, {"metadata", "generation"}).value_or(1)),
      spec(gates::parse_spec(object, policy)),
      status(gates::parse_status(object)),
      override_(gates::parse_override(object)) {
  if (!id.cluster_scoped) id.ns = k8s::string_at(object, {"metadata", "namespace"});
}

std::string Gate::staleness(reactor::WallTime now) const {
  if (status.state == gates::State::None) return "no operator has written its status yet";
  if (status.observed_generation < 0) return "its status is from the original operator";
  if (!gates::is_current(status, generation)) {
    return fmt::format("its status is for generation {}, and its spec is at generation {}",
                       status.observed_generation, generation);
  }
  // An annotation does not raise the generation.
  if (override_.applies_at(now)) {
    const bool forced_open = override_.mode == gates::Override::Mode::Opened;
    if (gates::is_open(status) != forced_open) return "its status does not show its override yet";
  } else if (status.reason == gates::reasons::overridden) {
    return "its status still shows an override that has ended";
  }
  return {};
}

gates::Status Gate::decide(std::span<const targets::TargetView> views,
                           reactor::WallTime now) const {
  return gates::evaluate({spec, id.cluster_scoped, generation, override_, views, status, now,
                          reactor::Duration::max()})
      .status;
}

std::string_view state_word(const Gate& gate, reactor::WallTime now) {
  if (!gate.staleness(now).empty()) return "Pending";
  return gates::is_stalled(gate.status) ? "Stalled" : gates::to_string(gate.status.state);
}

std::string state_message(const Gate& gate, reactor::WallTime now) {
  if (std::string staleness = gate.staleness(now); !staleness.empty()) return staleness;
  return gates::is_stalled(gate.status) ? gate.status.stalled.front().message : gate.status.message;
}

json::value as_list(std::span<const Gate> gates) {
  json::array items;
  for (const Gate& gate : gates) items.push_back(gate.object);
  return json::object{{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items)}};
}

}  // namespace explain
