#include "targets/target_watch.hpp"

#include <array>

#include <boost/json/monotonic_resource.hpp>

#include "targets/gate_kinds.hpp"
#include "targets/target_set.hpp"
#include "targets/truth.hpp"

namespace targets {

void TargetWatch::start(TargetSet& set, const Target& target, reactor::Duration poll_period) {
  set_ = &set;
  target_ = &target;
  k8s::Fields fields = fields_read(target);
  for (std::string& field : set.owner_.fields_to_review(target)) fields.push_back(std::move(field));
  k8s::Subscriber& self = *this;
  subscription_.emplace(set.context_.runtime.cache(), target.kind, target.selection,
                        k8s::Demand{std::move(fields), poll_period}, self);
  changed_at_ = set.loop().tick();
}

k8s::Truth TargetWatch::truth() const { return truth_of(*target_, availability(), tally_); }

TargetView TargetWatch::view() const {
  TargetView view{.availability = availability()};
  if (view.availability == k8s::Availability::Failing) view.error = subscription_->error();
  if (view.availability != k8s::Availability::Synced) return view;

  view.namespaced = subscription_->namespaced();
  view.tally = tally_;
  for (const Blocking& blocking : blocking_) {
    if (view.blockers.size() == max_named_objects) break;
    const k8s::Object& object = *blocking.object;
    view.blockers.push_back(
        {std::string(object.ns()), std::string(object.name()), verdict_on(object)});
  }
  return view;
}

bool TargetWatch::is_pinned() const {
  return !target_->selection.name.empty() && tally_.found == 1 && subscription_->watched();
}

void TargetWatch::on_object(const k8s::Object& object, bool was_selected, bool is_selected) {
  const auto outcome = [this] {
    constexpr auto synced = k8s::Availability::Synced;
    return std::pair(truth_of(*target_, synced, tally_), has_failed(*target_, synced, tally_));
  };
  const auto before = outcome();
  const bool view_changed = count(object, was_selected, is_selected);
  // It is empty while it is being constructed.
  if (!subscription_) return;

  // Which objects there are decides whether it is pinned, and which gates are behind it.
  const bool of_gates = is_gate_kind(target_->kind);
  const bool membership_matters = of_gates || !target_->selection.name.empty();
  if (outcome() != before || (membership_matters && was_selected != is_selected)) {
    changed_at_ = set_->loop().tick();
  }
  // A gate that passes as before may have moved to another shard.
  if (view_changed || of_gates) set_->owner_.on_targets_changed();
}

void TargetWatch::on_availability() {
  changed_at_ = set_->loop().tick();
  set_->owner_.on_targets_changed();
}

/// Updates the tally. False if the object passes now as it did before.
bool TargetWatch::count(const k8s::Object& object, bool was_selected, bool is_selected) {
  using enum Outcome;
  Outcome before = Passes;
  if (was_selected) {
    for (const Outcome outcome : {NotYet, Failed, Unknown}) {
      if (blocking_.erase({outcome, &object}) > 0) before = outcome;
    }
    tally_.count(before, -1);
  }
  if (!is_selected) return true;
  const Outcome outcome = verdict_on(object).outcome;
  tally_.count(outcome);
  if (outcome != Passes) blocking_.insert({outcome, &object});
  return outcome != Passes || !was_selected || before != Passes;
}

Verdict TargetWatch::verdict_on(const k8s::Object& object) const {
  std::array<unsigned char, 4096> space;
  boost::json::monotonic_resource arena(space.data(), space.size());
  const boost::json::value json = object.to_json(target_->kind, &arena);
  const std::string_view objection = set_->owner_.review(*target_, json);
  if (!objection.empty()) return {Outcome::NotYet, std::string(objection)};
  return judge(*target_, json, Disclosure::StatusOnly);
}

}  // namespace targets
