#include "cli/live/gate_watch.hpp"

namespace cli {

GateWatch::GateWatch(Cluster& cluster, const explain::GateId& scope)
    : cluster_scoped_(scope.cluster_scoped),
      cache_(cluster.loop(), cluster.client(), {scope.ns, scope.name, {scope.resource()}}) {
  observation_.emplace(cache_, scope.resource().kind, static_cast<k8s::Observer&>(*this));
}

GateWatch::~GateWatch() {
  cache_.stop();
  observation_.reset();
}

std::set<explain::GateId> GateWatch::take_changes() {
  news_ = false;
  return std::exchange(changes_, {});
}

void GateWatch::on_object(const k8s::Projected& object, bool /*listed*/) {
  explain::Gate gate(parse_object(object.text));
  const explain::GateId id = gate.id;
  const auto known = gates_.find(id);
  if (known != gates_.end() && known->second.object == gate.object) return;
  gates_.insert_or_assign(id, std::move(gate));
  changes_.insert(id);
  news_ = true;
}

void GateWatch::on_removed(std::string_view ns, std::string_view name) {
  explain::GateId id{cluster_scoped_, std::string(ns), std::string(name)};
  if (gates_.erase(id) == 0) return;
  changes_.insert(std::move(id));
  news_ = true;
}

}  // namespace cli
