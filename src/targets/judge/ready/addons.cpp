#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

/// Flux never reconciles an OCI HelmRepository, which so keeps its CRD's default status.
Verdict judge_helm_repository(const Subject& subject) {
  if (k8s::string_at(subject.spec, {"type"}) == "oci") return check_not_set(subject, "suspend");
  return first_not_passing({check_status_fresh(subject), judge_custom(subject)});
}

Rule helm_repository_rule() {
  Rule rule = custom_rule("source.toolkit.fluxcd.io", {"HelmRepository"}, judge_helm_repository,
                          {"/spec/type"});
  rule.tracks_generation = false;
  return rule;
}

/// Alerts and Providers have had no status since v1beta3.
Verdict judge_notifier(const Subject& subject) {
  return first_not_passing(
      {check_not_set(subject, "suspend"), subject.conditions.need_if_present("Ready")});
}

Verdict judge_canary(const Subject& subject) {
  return first_not_passing(
      {check_not_set(subject, "suspend"),
       judge_word(subject, "phase", {"Succeeded", "Initialized"}, {"Failed"})});
}

Verdict judge_certificate_request(const Subject& subject) {
  const Conditions& conditions = subject.conditions;
  return first_not_passing(
      {conditions.fail_on("Denied"), conditions.fail_on("InvalidRequest"),
       conditions.reason("Ready") == "Failed" ? conditions.fail_on("Ready", "False") : passes(),
       conditions.need("Ready")});
}

/// In ACME the state "ready" means only that the order may now be finalised.
Verdict judge_acme(const Subject& subject) {
  return judge_word(subject, "state", {"valid"}, {"invalid", "errored", "expired"},
                    k8s::string_at(subject.status, {"reason"}));
}

/// The generation last synced is the start of `syncedResourceVersion`, as in "3-a1b2".
Verdict judge_external_secret(const Subject& subject) {
  const std::string_view synced = k8s::string_at(subject.status, {"syncedResourceVersion"});
  const auto generation = generation_in(boost::json::value(synced.substr(0, synced.find('-'))));
  const std::string_view reason = subject.conditions.reason("Ready");
  const bool absent = reason == "SecretDeleted" || reason == "SecretMissing";
  return first_not_passing(
      {judge_custom(subject), check_fresh("status", generation, subject.object, subject.disclosure),
       absent ? not_yet(fmt::format("its Secret does not exist ({})", reason)) : passes()});
}

/// During an upgrade Healthy still describes the previous revision.
Verdict judge_package(const Subject& subject) {
  const std::string_view current = k8s::string_at(subject.status, {"currentIdentifier"});
  const bool behind = !current.empty() && current != k8s::string_at(subject.spec, {"package"});
  return first_not_passing({subject.conditions.need("Installed"),
                            behind
                                ? not_yet(fmt::format("status is stale: it is about the package {}",
                                                      abbreviate(current)))
                                : passes(),
                            judge_custom(subject)});
}

Verdict judge_passage(const Subject& subject) {
  return judge_word(subject, "phase", {"Succeeded"}, {"Failed", "Aborted"});
}

Verdict judge_own_kind(const Subject& subject) {
  return first_not_passing(
      {subject.conditions.fail_on("Stalled"), subject.conditions.need("Ready")});
}

}  // namespace

Rules addon_rules() {
  return {
      helm_repository_rule(),
      {"notification.toolkit.fluxcd.io",
       {"Alert", "Provider"},
       judge_notifier,
       custom_conditions,
       {"/spec/suspend"}},
      {"flagger.app", {"Canary"}, judge_canary, std::nullopt, {"/spec/suspend", "/status/phase"}},
      existence_rule("flagger.app", {"MetricTemplate", "AlertProvider"}),
      {"cert-manager.io", {"CertificateRequest"}, judge_certificate_request, custom_conditions},
      {"acme.cert-manager.io",
       {"Order", "Challenge"},
       judge_acme,
       std::nullopt,
       {"/status/state", "/status/reason"}},
      custom_rule("external-secrets.io", {"ExternalSecret", "PushSecret"}, judge_external_secret,
                  {"/status/syncedResourceVersion"}),
      custom_rule("pkg.crossplane.io", {"Provider", "Configuration", "Function"}, judge_package,
                  {"/spec/package", "/status/currentIdentifier"}),
      existence_rule("pkg.crossplane.io", {"DeploymentRuntimeConfig", "ImageConfig"}),
      existence_rule("apiextensions.crossplane.io", {"Composition", "EnvironmentConfig"}),
      {"gate.sh", {"Passage"}, judge_passage, std::nullopt, {"/status/phase"}},
      existence_rule("gate.sh", {"Bundle", "Approval"}),
      // No messages: gates that watch each other would quote each other without end.
      {"gate.sh", {}, judge_own_kind, ConditionParts{.generation = true}},
  };
}

}  // namespace targets::judging
