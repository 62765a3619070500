#include <fmt/core.h>

#include "targets/judge/ready/rule.hpp"

namespace targets::judging {
namespace {

/// Flux never reconciles an OCI HelmRepository, so it keeps its CRD's default status.
Verdict judge_helm_repository(const Subject& subject) {
  if (k8s::string_at(subject.spec, {"type"}) == "oci") return check_not_set(subject, "suspend");
  return first_not_passing({check_status_fresh(subject), judge_custom(subject)});
}

/// Whether it is Reconciling the revision that it has already applied. The condition's message
/// names a new revision before any other field does.
bool repeats_applied_revision(const Subject& subject) {
  const std::string_view applied = k8s::string_at(subject.status, {"lastAppliedRevision"});
  const std::string_view message = subject.conditions.message("Reconciling");
  return !applied.empty() && applied == k8s::string_at(subject.status, {"lastAttemptedRevision"}) &&
         subject.conditions.reason("Reconciling") == "Progressing" &&
         (message.find("revision ") == message.npos ||
          fmt::format("{} ", message).find(fmt::format("revision {} ", applied)) != message.npos);
}

/// Ready must still be True: once it is Unknown, a routine run looks like a retry after a failure.
Verdict judge_kustomization(const Subject& subject) {
  if (!repeats_applied_revision(subject)) return judge_custom(subject);
  return first_not_passing(
      {check_not_set(subject, "suspend"), subject.conditions.fail_on("Stalled"),
       subject.conditions.wait_while("Healthy", "False"), subject.conditions.need("Ready")});
}

}  // namespace

Rules flux_rules() {
  Rule repository = custom_rule("source.toolkit.fluxcd.io", {"HelmRepository"},
                                judge_helm_repository, {"/spec/type"});
  repository.tracks_generation = false;
  return {repository,
          custom_rule("kustomize.toolkit.fluxcd.io", {"Kustomization"}, judge_kustomization,
                      {"/status/lastAppliedRevision", "/status/lastAttemptedRevision"})};
}

}  // namespace targets::judging
