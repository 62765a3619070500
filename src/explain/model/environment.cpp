#include "explain/model/environment.hpp"

#include <fmt/core.h>

namespace explain {

Environment::Environment(boost::json::value whole)
    : object(std::move(whole)), gate(promotion::parse_gate(object, {})) {}

std::string Environment::state() const {
  const k8s::Condition* ready = k8s::find_condition(gate.status.conditions, "Ready");
  if (ready == nullptr || gate.status.observed_generation != gate.generation) return "Pending";
  if (ready->status != k8s::Truth::True) return "Stalled";
  const auto& current = gate.status.current;
  const bool unverified = ready->reason == "Idle" && current && !current->verified;
  return unverified ? "NotVerified" : ready->reason;
}

std::string Environment::message() const {
  const std::string word = state();
  if (word == "Pending") return "the operator has not judged it; is --enable=promotion set?";
  if (word == "NotVerified") return gate.status.current->message;
  if (word != "Idle") return k8s::find_condition(gate.status.conditions, "Ready")->message;
  const auto& candidates = gate.status.candidates;
  if (candidates.empty() || candidates[0].code == "AlreadyCurrent") return "";
  return fmt::format("{}: {}", candidates[0].bundle, candidates[0].reason);
}

}  // namespace explain
