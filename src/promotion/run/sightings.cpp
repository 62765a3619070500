#include <fmt/core.h>

#include "gates/decide/status.hpp"
#include "promotion/model/kinds.hpp"
#include "promotion/run/runner.hpp"
#include "targets/message.hpp"

// Which targets a runner watches, and when.
namespace promotion {
namespace {

Lookout::Brief brief_of(const Recipe& recipe, const Checks& checks, const Passage* passage) {
  if (targets::has_errors(recipe.problems)) {
    return {.obstacle = targets::describe_errors(recipe.problems, targets::max_message_bytes)};
  }
  return {checks, passage != nullptr ? passage->status.marks : std::vector<Mark>()};
}

Lookout::Brief job_brief(const std::string& ns, const std::string& name) {
  const targets::Target job{"the Job", job_resource.kind, {ns, name}, {targets::Ready{}}};
  return {.checks = {{job}}, .must_stay = true};
}

}  // namespace

/// With no purpose there is nothing to watch, and so nothing that does not hold.
Sighting Runner::look(Post& post, std::string purpose,
                      const std::function<Lookout::Brief()>& brief) {
  if (post.purpose != purpose) {
    post.lookout = purpose.empty() ? nullptr : std::make_unique<Lookout>(surroundings_, brief());
    post.purpose = std::move(purpose);
  }
  return post.lookout ? post.lookout->sighting() : Sighting{Sighting::State::Holds};
}

void Runner::observe(const Gate& gate, Situation& situation) {
  const std::string spec = fmt::format("{}/{}", gate.id.uid, gate.generation);
  situation.requirements = look(requirements_, gate.spec.requirements.empty() ? "" : spec,
                                [&] { return Lookout::Brief{{gate.spec.requirements}}; });

  const std::optional<Stay>& stay = gate.status.current;
  const Passage* entry = stay ? catalog_.passages.find(stay->passage) : nullptr;
  if (entry != nullptr &&
      (entry->status.phase != Phase::Succeeded || entry->status.finished != stay->entered ||
       entry->status.gate_uid != gate.id.uid)) {
    entry = nullptr;
  }
  const std::string entered = entry != nullptr ? entry->id.uid : "none";

  const bool has_health = stay && gate.spec.valid() && gate.spec.has_health;
  const Bundle* bundle = stay ? catalog_.bundles.find(stay->bundle) : nullptr;
  situation.health = look(
      health_,
      has_health ? fmt::format("{}/{}/{}", spec, entered, bundle != nullptr ? bundle->id.uid : "")
                 : "",
      [&] { return health_brief(gate, entry); });

  situation.verification = look(verification_, stay && stay->verifying() ? entered : "", [&] {
    if (entry == nullptr) return Lookout::Brief{.obstacle = "its Passage cannot be found"};
    const Recipe recipe = recipe_of(*entry, policy());
    Lookout::Brief brief = brief_of(recipe, recipe.verify, entry);
    brief.verifying = true;
    return brief;
  });

  const Passage* holder = started_holder(catalog_, gate);
  observe_step(holder != nullptr && !holder->finished() ? holder : nullptr, situation);
}

void Runner::observe_step(const Passage* passage, Situation& situation) {
  if (passage == nullptr) {
    recipe_.reset();
    step_ = {};
    return;
  }
  if (!recipe_ || recipe_for_ != passage->id.uid) {
    recipe_ = std::make_unique<Recipe>(recipe_of(*passage, policy()));
    recipe_for_ = passage->id.uid;
  }
  situation.recipe = recipe_.get();
  const std::size_t index = running_step(passage->status);
  if (index >= std::min(recipe_->steps.size(), passage->status.steps.size())) return;

  const std::string& job = passage->status.steps[index].job;
  const Checks* checks = std::get_if<Checks>(&recipe_->steps[index].action);
  const bool watches = checks != nullptr || !job.empty();
  situation.step = look(step_, watches ? fmt::format("{}/{}", recipe_for_, index) : "", [&] {
    return checks != nullptr ? brief_of(*recipe_, *checks, passage) : job_brief(ns_, job);
  });
}

Lookout::Brief Runner::health_brief(const Gate& gate, const Passage* entry) const {
  const Stay& stay = *gate.status.current;
  Release release{stay.bundle};
  const Bundle* bundle = catalog_.bundles.find(stay.bundle);
  if (bundle != nullptr && bundle->id.uid == stay.bundle_uid) release.artifacts = bundle->artifacts;
  const Recipe recipe =
      parse_recipe(pick(parse_json(gate.spec.recipe), {"serviceAccountName", "vars", "health"}),
                   &release, {.ns = ns_, .policy = policy()});
  return brief_of(recipe, recipe.health, entry);
}

}  // namespace promotion
