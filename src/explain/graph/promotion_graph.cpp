#include "explain/graph/promotion_graph.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "k8s/api/duration.hpp"

namespace explain {
namespace {

std::string admission_label(const promotion::Admission& admission) {
  std::string label = admission.after.empty() ? "admits" : "after";
  if (admission.soak.count() > 0) label += ", soak " + k8s::format_duration(admission.soak);
  if (admission.approvals > 0) {
    label +=
        fmt::format(", {} approval{}", admission.approvals, admission.approvals == 1 ? "" : "s");
  }
  return label;
}

}  // namespace

void add_environments(std::span<const Environment> all, const std::vector<std::string>& names,
                      Graph& graph) {
  const auto path = [](const std::string& ns, const std::string& name) {
    return ns.empty() ? name : ns + '/' + name;
  };
  std::map<std::string, const Environment*> by_path;
  for (const Environment& one : all) by_path[path(one.gate.id.ns, one.gate.id.name)] = &one;

  std::map<std::string, std::size_t> vertices;
  std::vector<std::pair<const Environment*, std::size_t>> to_visit;
  const auto vertex = [&](bool is_gate, const std::string& name) {
    const std::string kind = is_gate ? "PromotionGate" : "Source";
    const auto [entry, added] = vertices.emplace(kind + name, graph.vertices.size());
    if (!added) return entry->second;
    const auto found = is_gate ? by_path.find(name) : by_path.end();
    const bool known = found != by_path.end();
    graph.vertices.push_back({is_gate, kind, name,
                              known     ? found->second->state()
                              : is_gate ? "Missing"
                                        : "Bundles"});
    if (known) to_visit.emplace_back(found->second, entry->second);
    return entry->second;
  };
  for (const auto& [name, one] : by_path) {
    if (names.empty() || std::ranges::count(names, one->gate.id.name) > 0) vertex(true, name);
  }
  for (std::size_t next = 0; next < to_visit.size(); ++next) {
    const auto [one, from] = to_visit[next];
    for (const promotion::Admission& admission : one->gate.spec.admits) {
      const auto edge = [&](bool is_gate, const std::string& name) {
        const std::size_t to = vertex(is_gate, path(one->gate.id.ns, name));
        graph.edges.push_back({from, to, admission_label(admission), false});
      };
      if (admission.after.empty()) edge(false, admission.source);
      for (const std::string& upstream : admission.after) edge(true, upstream);
    }
  }
}

}  // namespace explain
