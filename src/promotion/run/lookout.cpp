#include "promotion/run/lookout.hpp"

#include "promotion/rules/requests.hpp"
#include "targets/message.hpp"
#include "targets/truth.hpp"

namespace promotion {

using namespace std::chrono_literals;

Lookout::Lookout(const Surroundings& surroundings, Brief brief)
    : surroundings_(surroundings),
      brief_(std::move(brief)),
      patience_(surroundings.loop, [this] { on_target_changed(); }),
      watches_(std::make_unique<gates::TargetWatch[]>(targets().size())) {
  brief_.checks.pins.resize(targets().size());
  for (std::size_t i = 0; i < targets().size(); ++i) {
    freshness_.emplace_back(targets()[i], brief_.checks.pins[i], brief_.marks, brief_.verifying);
    watches_[i].start(surroundings.cache, targets()[i], 60s, *this);
  }
}

Sighting Lookout::sighting() {
  if (!brief_.obstacle.empty()) return {Sighting::State::Unknown, brief_.obstacle};
  Sighting sighting = survey();
  const reactor::Instant now = surroundings_.loop.now();
  if (sighting.state != Sighting::State::Syncing) {
    patient_until_ = reactor::never;
    patience_.clear();
  } else if (patient_until_ == reactor::never) {
    patient_until_ = now + 25s;
    patience_.set(patient_until_);
  } else if (now >= patient_until_) {
    sighting.state = Sighting::State::Unknown;
  }
  return sighting;
}

Sighting Lookout::survey() {
  using enum Sighting::State;
  Sighting::State state = Holds;
  std::vector<targets::TargetView> views;
  targets::Assignment awaited;
  bool failed = false;
  for (std::size_t i = 0; i < targets().size(); ++i) {
    const targets::Target& target = targets()[i];
    const targets::TargetView& view = views.emplace_back(watches_[i].view());
    const bool synced = view.availability == k8s::Availability::Synced;
    if (synced && !view.namespaced && !surroundings_.policy.cross_namespace_refs &&
        !targets::is_cluster_gate(target.kind)) {
      return {Unknown, target.name + ": " + std::string(cluster_scope_refusal)};
    }
    if (brief_.must_stay && synced && std::exchange(seen_, seen_ || view.tally.found > 0) &&
        view.tally.found == 0) {
      return {Failed, target.kind.name + ' ' + target.selection.name + " was deleted"};
    }
    const k8s::Truth truth = watches_[i].truth();
    if (truth == k8s::Truth::True) continue;
    awaited.is_true |= targets::only(i);
    failed = failed || targets::has_failed(target, view.availability, view.tally);
    state = std::min(state, view.availability == k8s::Availability::Syncing ? Syncing
                            : truth == k8s::Truth::Unknown                  ? Unknown
                                                                            : Waiting);
  }
  if (state == Holds) return {Holds};
  const std::string message = targets::describe_wait(targets(), views, awaited);
  return failed ? Sighting{Failed, "a target has failed; " + message} : Sighting{state, message};
}

void Lookout::on_target_changed() { surroundings_.on_change(); }

k8s::Fields Lookout::fields_to_review(const targets::Target& target) const {
  return freshness_.at(&target - targets().data()).fields();
}

std::string_view Lookout::review(const targets::Target& target, const json::value& object) const {
  return freshness_.at(&target - targets().data()).objection(object);
}

}  // namespace promotion
