#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

Verdict judge_address(const Subject& subject) {
  for (const auto& entry : k8s::array_at(subject.status, {"loadBalancer", "ingress"})) {
    if (!k8s::string_at(entry, {"ip"}).empty() || !k8s::string_at(entry, {"hostname"}).empty()) {
      return passes();
    }
  }
  return not_yet("status.loadBalancer has no address");
}

Verdict judge_service(const Subject& subject) {
  const bool balanced = k8s::string_at(subject.spec, {"type"}) == "LoadBalancer";
  return balanced ? judge_address(subject) : passes();
}

Verdict judge_namespace(const Subject& subject) { return judge_word(subject, "phase", {"Active"}); }

Verdict judge_claim(const Subject& subject) { return judge_word(subject, "phase", {"Bound"}); }

Verdict judge_volume(const Subject& subject) {
  return judge_word(subject, "phase", {"Available", "Bound"}, {"Failed"});
}

Verdict need_ready(const Subject& subject) { return subject.conditions.need("Ready"); }

Verdict need_available(const Subject& subject) { return subject.conditions.need("Available"); }

Verdict judge_autoscaler(const Subject& subject) {
  if (!subject.conditions.has("AbleToScale")) {
    return not_yet("condition AbleToScale is missing (only autoscaling/v2 shows conditions)");
  }
  // Scaling is disabled on purpose, while the workload is scaled to zero.
  const bool disabled = subject.conditions.reason("ScalingActive") == "ScalingDisabled";
  return first_not_passing({subject.conditions.need("AbleToScale"),
                            disabled ? passes() : subject.conditions.need("ScalingActive")});
}

/// A budget that allows no disruption is working, unless that is because it cannot be worked out.
Verdict judge_disruption_budget(const Subject& subject) {
  const bool broken = subject.conditions.reason("DisruptionAllowed") == "SyncFailed";
  return first_not_passing(
      {check_observed(subject), broken ? subject.conditions.need("DisruptionAllowed") : passes()});
}

Verdict judge_definition(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  const std::string_view reason = conditions.reason("Established");
  const bool installing = reason.empty() || reason == "Installing";
  return first_not_passing({conditions.fail_on("NamesAccepted", "False"),
                            installing ? passes() : conditions.fail_on("Established", "False"),
                            conditions.need("Established")});
}

Verdict judge_webhooks(const Subject& subject) {
  for (const boost::json::value& webhook : k8s::array_at(subject.object, {"webhooks"})) {
    if (k8s::value_at(webhook, {"clientConfig", "service"}).is_null()) continue;
    const std::string_view bundle = k8s::string_at(webhook, {"clientConfig", "caBundle"});
    // Charts hold the place with a newline, or a backslash and an n, until the CA is injected.
    if (!bundle.empty() && bundle != "Cg==" && bundle != "XG4=") continue;
    if (subject.disclosure == Disclosure::StatusOnly) return not_yet("a webhook has no caBundle");
    return not_yet(
        fmt::format("webhook {} has no caBundle", abbreviate(k8s::string_at(webhook, {"name"}))));
  }
  return passes();
}

Verdict need_status_field(const Subject& subject, std::string_view key) {
  const bool present = !k8s::value_at(subject.status, {key}).is_null();
  return present ? passes() : not_yet(fmt::format("status.{} is missing", key));
}

Verdict judge_signing_request(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  return first_not_passing(
      {conditions.fail_on("Denied"), conditions.fail_on("Failed"),
       conditions.need(conditions.has("Issued") ? "Issued" : "Approved"),
       conditions.has("Issued") ? passes() : need_status_field(subject, "certificate")});
}

Verdict judge_attachment(const Subject& subject) {
  return k8s::true_at(subject.status, {"attached"}) ? passes() : not_yet("it is not attached");
}

Verdict judge_resource_claim(const Subject& subject) {
  return need_status_field(subject, "allocation");
}

Verdict judge_migration(const Subject& subject) {
  return first_not_passing(
      {subject.conditions.fail_on("Failed"), subject.conditions.need("Succeeded")});
}

/// A rule for a built-in kind whose status has no generation worth waiting for.
Rule undated(Rule rule) {
  rule.tracks_generation = false;
  return rule;
}

}  // namespace

Rules cluster_rules() {
  const std::string ip = "/status/loadBalancer/ingress/~*/ip";
  const std::string hostname = "/status/loadBalancer/ingress/~*/hostname";
  Rules rules = {
      undated({"", {"Service"}, judge_service, std::nullopt, {"/spec/type", ip, hostname}}),
      undated({"networking.k8s.io", {"Ingress"}, judge_address, std::nullopt, {ip, hostname}}),
      undated({"", {"Namespace"}, judge_namespace, std::nullopt, {"/status/phase"}}),
      undated({"", {"PersistentVolumeClaim"}, judge_claim, std::nullopt, {"/status/phase"}}),
      undated({"", {"PersistentVolume"}, judge_volume, std::nullopt, {"/status/phase"}}),
      undated({"", {"Node"}, need_ready, built_in_conditions}),
      undated({"networking.k8s.io", {"ServiceCIDR"}, need_ready, built_in_conditions}),
      undated({"apiregistration.k8s.io", {"APIService"}, need_available, explained_conditions}),
      undated({"apiextensions.k8s.io",
               {"CustomResourceDefinition"},
               judge_definition,
               explained_conditions}),
      undated({"admissionregistration.k8s.io",
               {"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"},
               judge_webhooks,
               std::nullopt,
               {"/webhooks/~*/name", "/webhooks/~*/clientConfig/service/~?",
                "/webhooks/~*/clientConfig/caBundle"}}),
      undated({"certificates.k8s.io",
               {"CertificateSigningRequest", "PodCertificateRequest"},
               judge_signing_request,
               explained_conditions,
               {"/status/certificate/~?"}}),
      undated({"storage.k8s.io",
               {"VolumeAttachment"},
               judge_attachment,
               std::nullopt,
               {"/status/attached"}}),
      undated({"resource.k8s.io",
               {"ResourceClaim"},
               judge_resource_claim,
               std::nullopt,
               {"/status/allocation/~?"}}),
      undated({"storagemigration.k8s.io",
               {"StorageVersionMigration"},
               judge_migration,
               explained_conditions}),
      {"autoscaling", {"HorizontalPodAutoscaler"}, judge_autoscaler, built_in_conditions},
      {"policy", {"PodDisruptionBudget"}, judge_disruption_budget, explained_conditions},
  };
  // Listed one by one: many other groups that end in .k8s.io belong to custom kinds.
  for (const std::string_view group :
       {"", "apps", "batch", "autoscaling", "policy", "admissionregistration.k8s.io",
        "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io",
        "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "networking.k8s.io",
        "node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io",
        "storage.k8s.io"}) {
    rules.push_back(existence_rule(group));
  }
  return rules;
}

}  // namespace targets::judging
