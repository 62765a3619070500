#pragma once

#include <map>
#include <set>
#include <string>

#include "history.hpp"
#include "referee.hpp"

namespace sim {

/// Environments with an App each, the controllers of Apps and Jobs, and a judge of every write.
/// Everything is in the namespace `shop`. A Passage starts while the Flag `direct` and a Gate on
/// the Flag `nested` allow it, and its `wait` step needs the Flag `wait`.
class Pipeline : public World {
 public:
  Pipeline(std::uint64_t seed, bool trace);

  void add_environment(const std::string& name, std::string_view admits);
  void publish(const std::string& name);

  /// Makes a Passage or an Approval, as a person would.
  void ask(Table& table, const std::string& gate, const std::string& bundle);

  void withdraw_approvals();
  void suspend(std::string_view gate, bool suspended);
  void set_flag(std::string_view name, bool on);

  /// Sets every Flag, and suspends nothing.
  void allow_everything();

  void start(std::optional<Process>& place) { World::start(place, {.promotion = true}); }

  const json::value& status_of(const Table& table, std::string_view name) const;

  /// Whether the Bundle is current and verified there.
  bool holds(std::string_view gate, std::string_view bundle) const;

  void require(bool holds, std::string_view invariant, std::string_view detail);

  Outcome finish() { return World::finish(outcome.writes, outcome.openings); }

  Table& environments =
      database.define({{"gate.sh/v1alpha1", "PromotionGate"}, "promotiongates", true});
  Table& bundles = database.define({{"gate.sh/v1alpha1", "Bundle"}, "bundles", true});
  Table& passages = database.define({{"gate.sh/v1alpha1", "Passage"}, "passages", true});
  Table& approvals = database.define({{"gate.sh/v1alpha1", "Approval"}, "approvals", true});
  Table& jobs = database.define({{"batch/v1", "Job"}, "jobs", true});
  Table& apps = database.define({{"sim.test/v1", "App"}, "apps", true});
  Table& flags = database.define({{"sim.test/v1", "Flag"}, "flags", true});
  /// The Bundles whose Jobs fail.
  std::set<std::string> broken;
  /// Whether Apps are at times unhealthy.
  bool apps_flap = false;
  Outcome outcome;

 private:
  void add(Table& table, std::string_view name, json::value spec);
  void tick();
  void judge(const Request& request, const Table& table, const Version& version);
  void note_step(const std::string& gate, const std::string& step);
  void judge_passage(const Version& version, const Sending& sending);
  void judge_start(const Version& passage, const Sending& sending);
  void judge_steps(const Version& passage, const Sending& sending);
  void judge_environment(const Version& version, const Sending& sending);
  bool may_start(const Oracle& then, const Version& passage) const;
  bool targets_were_true(const Act& act, const json::array& targets, std::string_view gate) const;

  Referee referee_{*this};
  /// By gate: the uid of its running Passage.
  std::map<std::string, std::string> running_;
  /// The revision that each step's request made, by the Passage's uid, a slash and the step's name.
  std::map<std::string, Revision> steps_;
  /// Each a gate, a slash and a Bundle.
  std::set<std::string> tried_;
  std::set<std::string> verified_;
};

}  // namespace sim
