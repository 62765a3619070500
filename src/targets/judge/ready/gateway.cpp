#include <algorithm>

#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

namespace json = boost::json;

/// Judges the conditions of one listener, parent or ancestor, which the detail then names.
Verdict judge_part(const Subject& subject, const json::value& part, std::string_view noun,
                   std::string_view name, bool must_be_accepted) {
  const Conditions conditions(subject.object, part, custom_conditions, subject.disclosure);
  Verdict verdict = first_not_passing({
      must_be_accepted ? conditions.need("Accepted") : conditions.need_if_present("Accepted"),
      conditions.need_if_present("ResolvedRefs"),
      conditions.wait_while("Conflicted"),
      conditions.wait_while("PartiallyInvalid"),
      conditions.need_if_present("Programmed"),
  });
  if (verdict.outcome == Outcome::Passes) return verdict;
  return not_yet(fmt::format("{} {}: {}", noun, abbreviate(name), verdict.detail));
}

Verdict judge_gateway(const Subject& subject) {
  Verdict verdict = first_not_passing({subject.conditions.need_if_present("Accepted"),
                                       subject.conditions.need_if_present("ResolvedRefs"),
                                       subject.conditions.need("Programmed")});
  for (const json::value& listener : k8s::array_at(subject.status, {"listeners"})) {
    if (verdict.outcome != Outcome::Passes) break;
    verdict = judge_part(subject, listener, "listener", k8s::string_at(listener, {"name"}), false);
  }
  return verdict;
}

Verdict judge_gateway_class(const Subject& subject) { return subject.conditions.need("Accepted"); }

/// Whether a status entry is about this parentRef. Controllers differ in the defaults they spell.
bool reports_on(const Subject& subject, const json::value& entry, const json::value& wanted) {
  const json::value& seen = k8s::value_at(entry, {"parentRef"});
  const auto same = [&](std::string_view key, std::string_view fallback = {}) {
    const std::string_view left = k8s::string_at(wanted, {key});
    const std::string_view right = k8s::string_at(seen, {key});
    return (left.empty() ? fallback : left) == (right.empty() ? fallback : right);
  };
  const auto wanted_port = k8s::integer_at(wanted, {"port"});
  const auto seen_port = k8s::integer_at(seen, {"port"});
  // A reference with no section is to every listener, and some controllers report on each.
  const bool any_section = k8s::string_at(wanted, {"sectionName"}).empty();
  return same("name") && (any_section || same("sectionName")) && same("kind", "Gateway") &&
         same("namespace", k8s::string_at(subject.object, {"metadata", "namespace"})) &&
         (!wanted_port || !seen_port || wanted_port == seen_port);
}

Verdict judge_route(const Subject& subject) {
  const json::array& wanted = k8s::array_at(subject.spec, {"parentRefs"});
  const json::array& entries = k8s::array_at(subject.status, {"parents"});
  if (entries.empty()) return not_yet("no parent has accepted it: status.parents is empty");
  for (const json::value& entry : entries) {
    const auto is_about = [&](const json::value& ref) { return reports_on(subject, entry, ref); };
    // The entry of a former parent stays until that parent's controller, if any, removes it.
    if (!wanted.empty() && std::none_of(wanted.begin(), wanted.end(), is_about)) continue;
    Verdict verdict =
        judge_part(subject, entry, "parent", k8s::string_at(entry, {"parentRef", "name"}), true);
    if (verdict.outcome != Outcome::Passes) return verdict;
  }
  for (const json::value& ref : wanted) {
    const auto is_about = [&](const json::value& entry) { return reports_on(subject, entry, ref); };
    if (std::any_of(entries.begin(), entries.end(), is_about)) continue;
    const bool shown = subject.disclosure == Disclosure::Everything;
    return not_yet(fmt::format("status.parents has no entry for one of spec.parentRefs{}",
                               in_parentheses(shown ? k8s::string_at(ref, {"name"}) : "")));
  }
  return passes();
}

k8s::Fields with_conditions_of(std::string_view holder, k8s::Fields fields) {
  add_condition_fields(fields, holder, custom_conditions);
  return fields;
}

}  // namespace

Verdict judge_policy(const Subject& subject) {
  Verdict verdict = not_yet("no ancestor has accepted it: status.ancestors is empty");
  for (const json::value& entry : k8s::array_at(subject.status, {"ancestors"})) {
    verdict = judge_part(subject, entry, "ancestor", k8s::string_at(entry, {"ancestorRef", "name"}),
                         true);
    if (verdict.outcome != Outcome::Passes) break;
  }
  return verdict;
}

Rules gateway_rules() {
  constexpr std::string_view group = "gateway.networking.k8s.io";
  return {
      {group,
       {"Gateway", "ListenerSet"},
       judge_gateway,
       custom_conditions,
       with_conditions_of("/status/listeners/~*", {"/status/listeners/~*/name"})},
      {group, {"GatewayClass"}, judge_gateway_class, custom_conditions},
      {group,
       {"HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"},
       judge_route,
       std::nullopt,
       with_conditions_of("/status/parents/~*",
                          {"/spec/parentRefs", "/status/parents/~*/parentRef"})},
      {group,
       {"BackendTLSPolicy"},
       judge_policy,
       std::nullopt,
       with_conditions_of("/status/ancestors/~*", {"/status/ancestors/~*/ancestorRef/name"})},
      existence_rule(group, {"ReferenceGrant"}),
  };
}

}  // namespace targets::judging
