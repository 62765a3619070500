#include "gates/run/controller.hpp"

#include "gates/run/gate_runner.hpp"
#include "gates/run/kinds.hpp"
#include "reactor/log.hpp"
#include "reactor/task_group.hpp"

namespace gates {
namespace {

/// What gates usually read of other gates.
k8s::Fields fields_between_gates(const k8s::Kind& kind) {
  return targets::fields_read(
      {.kind = kind, .validators = {targets::MatchCondition{.type = "Opened"}, targets::Ready{}}});
}

}  // namespace

/// Brings the controller the gates of one kind.
class Controller::Feed final : k8s::Observer {
 public:
  Feed(Controller& controller, const k8s::Kind& kind)
      : controller_(controller),
        observation_(controller.services_.cache, kind, *this, k8s::Observation::Detail::Whole,
                     fields_between_gates(kind)) {}

  bool synced() const { return observation_.availability() == k8s::Availability::Synced; }

 private:
  void on_object(const k8s::Projected& object) override { controller_.update(object); }

  void on_removed(std::string_view ns, std::string_view name) override {
    controller_.remove(k8s::object_key(ns, name));
  }

  void on_availability() override {
    if (controller_.namespaced_->synced() && controller_.cluster_scoped_->synced()) {
      controller_.has_synced_ = true;
    } else if (observation_.availability() == k8s::Availability::NotServed) {
      reactor::log::error("a gate.sh CRD has been removed; waiting for it to come back");
    }
    if (synced()) return;
    for (const auto& [key, runner] : controller_.gates_) {
      if (runner != nullptr) runner->forget_own_writes();
    }
  }

  Controller& controller_;
  k8s::Observation observation_;
};

Controller::Controller(Services services, Options options)
    : services_(services),
      options_(std::move(options)),
      tasks_(std::make_unique<reactor::TaskGroup>(services.loop)),
      namespaced_(std::make_unique<Feed>(*this, gate_resource.kind)),
      cluster_scoped_(std::make_unique<Feed>(*this, cluster_gate_resource.kind)) {}

Controller::~Controller() = default;

void Controller::stop() {
  namespaced_.reset();
  cluster_scoped_.reset();
  for (const auto& [key, runner] : std::exchange(gates_, {})) {
    if (runner != nullptr) runner->retire();
  }
  // Retired runners end by themselves, which is far quicker than unwinding each by an exception.
  services_.loop.run_until([this] { return tasks_->size() == 0; });
}

Controller::Standing Controller::standing(const std::string& key) const {
  const auto& feed = key.starts_with('\0') ? cluster_scoped_ : namespaced_;
  if (!feed || !feed->synced()) return Standing::Unsure;
  const auto found = gates_.find(key);
  if (found == gates_.end()) return Standing::Missing;
  return found->second == nullptr ? Standing::OtherShard : found->second->standing();
}

void Controller::each_gate(
    const std::function<void(const k8s::Identity&, const Status&)>& visit) const {
  for (const auto& [key, runner] : gates_) {
    if (runner != nullptr) visit(runner->identity(), runner->status());
  }
}

void Controller::update(const k8s::Projected& object) {
  const std::string key = k8s::object_key(object.id.ns, object.id.name);
  const bool ours = k8s::Labels(object.labels).match(options_.shard);
  GateRunner*& runner = gates_[key];
  if (runner != nullptr && (!ours || runner->identity().uid != object.id.uid)) {
    std::exchange(runner, nullptr)->retire();
  }
  if (ours && runner == nullptr) {
    auto owned = std::make_unique<GateRunner>(*this, object.id);
    runner = owned.get();
    tasks_->spawn(GateRunner::run(std::move(owned)));
  }
  if (ours) runner->update(object);
  announce(key);
}

void Controller::remove(const std::string& key) {
  const auto found = gates_.find(key);
  if (found == gates_.end()) return;
  if (found->second != nullptr) found->second->retire();
  gates_.erase(found);
  announce(key);
}

void Controller::announce(const std::string& key) const {
  if (on_standing_) on_standing_(key);
}

const GateRunner* Controller::find(const std::string& key) const {
  const auto found = gates_.find(key);
  return found == gates_.end() ? nullptr : found->second;
}

}  // namespace gates
