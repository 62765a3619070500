#include "promotion/model/gate.hpp"

#include <algorithm>

#include <boost/json/serialize.hpp>

#include "promotion/model/names.hpp"
#include "promotion/model/recipe.hpp"

namespace promotion {
namespace {

Admission parse_admission(const targets::Field& item, std::string_view own_name) {
  Admission admission;
  if (!item.object({"source", "after", "soak", "approvals"})) return admission;
  if (const targets::Field source = item["source"]; source.require()) {
    admission.source = source.name(is_short_name, short_name_rule).value_or("");
  }
  const targets::Field after = item["after"];
  admission.after.resize(after.list(max_upstreams));
  for (std::size_t i = 0; i < admission.after.size(); ++i) {
    const auto name = after[i].name(is_short_name, short_name_rule);
    if (name == own_name) after[i].error("is this gate itself");
    admission.after[i] = name.value_or("");
  }
  admission.soak = item["soak"].duration({}).value_or(reactor::Duration());
  if (admission.soak.count() > 0 && admission.after.empty()) {
    item["soak"].error("needs after: it is time spent in an upstream gate");
  }
  admission.approvals = item["approvals"].integer(0, max_approvals).value_or(0);
  return admission;
}

std::vector<Admission> parse_admits(const targets::Field& list, std::string_view own_name) {
  std::vector<Admission> admits;
  const std::size_t count = list.require() ? list.list(max_admits) : 0;
  if (count == 0 && list.value().is_array()) list.error("needs at least one item");
  for (std::size_t i = 0; i < count; ++i) {
    Admission admission = parse_admission(list[i], own_name);
    if (!admission.source.empty() &&
        std::ranges::count(admits, admission.source, &Admission::source) > 0) {
      list[i].error("repeats the source " + targets::quote(admission.source));
    }
    admits.push_back(std::move(admission));
  }
  return admits;
}

void parse_gate_spec(const targets::Field& field, const k8s::Identity& id,
                     const targets::Policy& policy, GateSpec& spec) {
  if (!field.require() ||
      !field.object({"admits", "auto", "suspend", "windows", "requires", "serviceAccountName",
                     "vars", "steps", "health", "verify", "verifyTimeout", "retain"})) {
    return;
  }
  const targets::TargetOwner holder{.ns = id.ns, .policy = policy};
  spec.admits = parse_admits(field["admits"], id.name);
  spec.automatic = field["auto"].boolean();
  spec.suspend = field["suspend"].boolean();
  spec.windows = gates::parse_windows(field["windows"]);
  spec.requirements = parse_safe_targets(field["requires"], holder);
  spec.verify_timeout =
      field["verifyTimeout"].duration(std::chrono::seconds(1)).value_or(spec.verify_timeout);
  spec.retain = field["retain"].integer(0, max_retain).value_or(spec.retain);

  spec.recipe = json::serialize(
      pick(field.value(), {"serviceAccountName", "vars", "steps", "health", "verify"}));
  spec.recipe.shrink_to_fit();
  if (spec.recipe.size() > max_recipe_bytes) {
    return field.error("has more than 256 KiB of vars, steps, health and verify");
  }
  const Recipe recipe = parse_recipe(field.value(), nullptr, holder);
  spec.has_health = !recipe.health.targets.empty();
  spec.problems.insert(spec.problems.end(), recipe.problems.begin(), recipe.problems.end());
}

}  // namespace

Gate parse_gate(const json::value& object, const targets::Policy& policy) {
  Gate gate{parse_meta(object)};
  gate.generation = k8s::integer_at(object, {"metadata", "generation"}).value_or(0);
  gate.status = parse_gate_status(k8s::value_at(object, {"status"}));
  GateSpec& spec = gate.spec;
  const targets::Field root(object, spec.problems);
  parse_gate_spec(root["spec"], gate.id, policy, spec);
  if (targets::has_errors(spec.problems)) {
    spec.admits.clear();
    spec.windows.clear();
    spec.requirements.clear();
    spec.recipe.clear();
  }
  return gate;
}

}  // namespace promotion
