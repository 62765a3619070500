#include "gates/run/target_watch.hpp"

#include <array>

#include <boost/json/monotonic_resource.hpp>

#include "targets/truth.hpp"

namespace gates {

void TargetWatch::start(k8s::Cache& cache, const targets::Target& target,
                        reactor::Duration poll_period, Owner& owner) {
  target_ = &target;
  owner_ = &owner;
  k8s::Fields fields = targets::fields_read(target);
  for (std::string& field : owner.fields_to_review(target)) fields.push_back(std::move(field));
  k8s::Listener& self = *this;
  subscription_.emplace(cache, target.kind, target.selection,
                        k8s::Demand{std::move(fields), poll_period}, self);
}

k8s::Truth TargetWatch::truth() const {
  return targets::truth_of(*target_, availability(), tally_);
}

targets::TargetView TargetWatch::view() const {
  targets::TargetView view{.availability = availability()};
  if (view.availability == k8s::Availability::Failing) view.error = subscription_->error();
  if (view.availability != k8s::Availability::Synced) return view;

  view.namespaced = subscription_->namespaced();
  view.tally = tally_;
  for (const Blocking& blocking : blocking_) {
    if (view.blockers.size() == targets::max_named_objects) break;
    const k8s::Object& object = *blocking.object;
    view.blockers.push_back(
        {std::string(object.ns()), std::string(object.name()), verdict_on(object)});
  }
  return view;
}

void TargetWatch::on_object(const k8s::Object& object, bool was_selected, bool is_selected) {
  using enum targets::Outcome;
  targets::Outcome before = Passes;
  if (was_selected) {
    for (const targets::Outcome outcome : {NotYet, Failed, Unknown}) {
      if (blocking_.erase({outcome, &object}) > 0) before = outcome;
    }
    tally_.count(before, -1);
  }
  if (is_selected) {
    const targets::Outcome outcome = verdict_on(object).outcome;
    tally_.count(outcome);
    if (outcome != Passes) blocking_.insert({outcome, &object});
    if (outcome == Passes && was_selected && before == Passes) return;
  }
  on_availability();
}

void TargetWatch::on_availability() {
  // It is empty while it is being constructed.
  if (subscription_) owner_->on_target_changed();
}

targets::Verdict TargetWatch::verdict_on(const k8s::Object& object) const {
  std::array<unsigned char, 4096> space;
  boost::json::monotonic_resource arena(space.data(), space.size());
  const boost::json::value json = object.to_json(target_->kind, &arena);
  const std::string_view objection = owner_->review(*target_, json);
  if (!objection.empty()) return {targets::Outcome::NotYet, std::string(objection)};
  return targets::judge(*target_, json, targets::Disclosure::StatusOnly);
}

}  // namespace gates
