#include "pipeline.hpp"

#include <algorithm>

#include <boost/json/parse.hpp>

#include "objects.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view pipeline_spec = R"({
  "auto": true, "serviceAccountName": "promoter", "retain": 2, "suspend": false,
  "requires": [
    {"validators": [{"ready": {}}], "selector":
      {"apiVersion": "sim.test/v1", "kind": "Flag", "name": "direct"}},
    {"validators": [{"matchCondition": {"type": "Opened"}}], "selector":
      {"apiVersion": "gate.sh/v1alpha1", "kind": "Gate", "name": "upstream"}}],
  "steps": [
    {"name": "first", "patch": {"body": {"spec": {"version": "${{ bundle.name }}"}}, "target":
      {"apiVersion": "sim.test/v1", "kind": "App", "name": "${{ vars.app }}"}}},
    {"name": "job", "job": {"spec": {"template": {}}}},
    {"name": "wait", "wait": {"targets": [
      {"validators": [{"ready": {}}], "selector":
        {"apiVersion": "sim.test/v1", "kind": "App", "name": "${{ vars.app }}"}},
      {"validators": [{"ready": {}}], "selector":
        {"apiVersion": "sim.test/v1", "kind": "Flag", "name": "wait"}}]}},
    {"name": "last", "patch": {"body": {"spec": {"live": "${{ bundle.name }}"}}, "target":
      {"apiVersion": "sim.test/v1", "kind": "App", "name": "${{ vars.app }}"}}}],
  "verify": [{
    "selector": {"apiVersion": "sim.test/v1", "kind": "App", "name": "${{ vars.app }}"},
    "validators": [{"jsonPointer": {"pointer": "/status/phase", "value": "Healthy"}}]}]})";

std::string text_of(const json::value& object, k8s::Keys keys) {
  return std::string(string_at(object, keys));
}

constexpr std::string_view upstream_spec = R"({"targets": [{"validators": [{"ready": {}}],
  "selector": {"apiVersion": "sim.test/v1", "kind": "Flag", "name": "nested"}}]})";

bool has_cleared(const Version& bundle, std::string_view gate) {
  return std::ranges::any_of(array_at(bundle.object, {"status", "cleared"}),
                             [&](auto& record) { return string_at(record, {"gate"}) == gate; });
}

/// Null if the Passage's status has no such step.
const json::value* step_of(const Version& passage, std::string_view name) {
  for (const json::value& step : array_at(passage.object, {"status", "steps"})) {
    if (string_at(step, {"name"}) == name) return &step;
  }
  return nullptr;
}

bool has_succeeded(const json::value* step) {
  return step != nullptr && string_at(*step, {"phase"}) == "Succeeded";
}

}  // namespace

Pipeline::Pipeline(std::uint64_t seed, bool trace) : World(seed, trace) {
  server.on_write = [this](const Request& request, const Table& table, const Version& version) {
    if (&table == &events) return;
    ++outcome.writes;
    if (&table == &gates) return referee_.check_write(request, table, version);
    journal.note(version.deleted ? "operator deletes" : "operator puts", version.text);
    judge(request, table, version);
  };
  allow_everything();
  add(gates, "upstream", json::parse(upstream_spec));
  tick();
}

void Pipeline::add(Table& table, std::string_view name, json::value spec) {
  json::value object = blank("shop", name);
  object.as_object()["spec"] = std::move(spec);
  put(table, std::move(object));
}

void Pipeline::add_environment(const std::string& name, std::string_view admits) {
  json::value spec = json::parse(pipeline_spec);
  spec.as_object()["admits"] = json::parse(admits);
  spec.as_object()["vars"].emplace_object()["app"] = name;
  add(apps, name, json::object());
  add(environments, name, std::move(spec));
}

void Pipeline::publish(const std::string& name) {
  add(bundles, name, json::parse(R"({"source": "shop", "artifacts": []})"));
}

void Pipeline::ask(Table& table, const std::string& gate, const std::string& bundle) {
  add(table, fmt::format("asked-{}", database.revision()),
      json::object{{"gate", gate}, {"bundle", bundle}, {"actor", "person"}});
}

void Pipeline::withdraw_approvals() {
  for (const Version* approval : approvals.list()) remove(approvals, "shop", approval->name);
}

void Pipeline::suspend(std::string_view gate, bool suspended) {
  json::value object = draft(environments, "shop", gate);
  member(object, "spec")["suspend"] = suspended;
  put(environments, std::move(object));
}

void Pipeline::set_flag(std::string_view name, bool on) {
  json::value flag = blank("shop", name);
  member(flag, "status")["conditions"].emplace_array().push_back(
      json::object{{"type", "Ready"}, {"status", on ? "True" : "False"}});
  put(flags, std::move(flag));
}

void Pipeline::allow_everything() {
  for (const char* flag : {"direct", "nested", "wait"}) set_flag(flag, true);
  for (const Version* gate : environments.list()) suspend(gate->name, false);
}

const json::value& Pipeline::status_of(const Table& table, std::string_view name) const {
  return value_at(table.find("shop", name)->object, {"status"});
}

bool Pipeline::holds(std::string_view gate, std::string_view bundle) const {
  const json::value& current = value_at(status_of(environments, gate), {"current"});
  return string_at(current, {"bundle"}) == bundle && true_at(current, {"verified"});
}

void Pipeline::require(bool holds, std::string_view invariant, std::string_view detail) {
  if (!holds) journal.fail(invariant, detail);
}

void Pipeline::tick() {
  for (const Version* app : apps.list()) {
    if (!dice.percent(40)) continue;
    const bool healthy = !apps_flap || dice.percent(70);
    json::value object = app->object;
    object.as_object()["status"] = json::parse(fmt::format(
        R"({{"observedGeneration": {}, "phase": "{}", "live": "{}",
               "conditions": [{{"type": "Ready", "status": "{}"}}]}})",
        app->generation, healthy ? "Healthy" : "Degraded", string_at(object, {"spec", "live"}),
        healthy ? "True" : "False"));
    database.put(apps, std::move(object));
  }
  for (const Version* job : jobs.list()) {
    if (job->object.as_object().contains("status") || !dice.percent(40)) continue;
    json::value object = job->object;
    const bool fails = broken.contains(text_of(object, {"metadata", "labels", "gate.sh/bundle"}));
    object.as_object()["status"] =
        json::parse(fmt::format(R"({{"conditions": [{{"type": "{}", "status": "True"}}]}})",
                                fails ? "Failed" : "Complete"));
    database.put(jobs, std::move(object));
  }
  network.later(500ms, [this] { tick(); });
}

void Pipeline::judge(const Request& request, const Table& table, const Version& version) {
  const bool is_step = &table == &apps || &table == &jobs;
  require(header_of(request, "Impersonate-User") ==
              (is_step ? "system:serviceaccount:shop:promoter" : ""),
          "steps, and only steps, act as the account", request.target);
  if (&table == &apps) {
    const std::string stamp =
        text_of(version.object, {"metadata", "annotations", "passage.gate.sh/" + version.name});
    note_step(version.name, stamp.substr(stamp.find('/') + 1));
  } else if (&table == &jobs && !version.deleted) {
    const json::value& owner = array_at(version.object, {"metadata", "ownerReferences"})[0];
    note_step(text_of(version.object, {"metadata", "labels", "gate.sh/gate"}),
              text_of(owner, {"uid"}) + "/job");
  } else if (&table == &passages) {
    judge_passage(version, witness.sending_of(request));
  } else if (&table == &environments) {
    judge_environment(version, witness.sending_of(request));
  }
}

/// `step` is the Passage's uid, a slash, and the step's name.
void Pipeline::note_step(const std::string& gate, const std::string& step) {
  require(steps_.emplace(step, database.revision()).second, "no step is repeated", step);
  require(step.starts_with(running_[gate] + '/'), "only the running Passage acts", step);
}

void Pipeline::judge_passage(const Version& version, const Sending& sending) {
  const json::value& passage = version.object;
  const std::string phase = text_of(passage, {"status", "phase"});
  const std::string uid = text_of(passage, {"metadata", "uid"});
  const std::string gate = text_of(passage, {"spec", "gate"});
  const std::string bundle = text_of(passage, {"spec", "bundle"});
  if (version.deleted) return require(running_[gate] != uid, "a running Passage is kept", uid);
  if (version.previous == nullptr) return;
  judge_steps(version, sending);
  if (phase == "Pending" || phase == text_of(version.previous->object, {"status", "phase"})) {
    return;
  }
  if (phase == "Running") {
    judge_start(version, sending);
    require(std::exchange(running_[gate], uid).empty(), "one Passage runs at a time", gate);
    require(text_of(passage, {"spec", "actor"}) != "controller" ||
                !tried_.contains(gate + '/' + bundle),
            "nothing is retried unasked", version.name);
    tried_.insert(gate + '/' + bundle);
    require(gate == "dev" || verified_.contains((gate == "prod" ? "staging/" : "dev/") + bundle),
            "only what has cleared upstream crosses", version.name);
    return;
  }
  if (running_[gate] != uid) return;
  running_[gate].clear();
  require((phase == "Failed") == broken.contains(bundle), "only a failed Job fails it", uid);
  if (phase != "Succeeded") return;
  ++outcome.openings;
  for (const char* step : {"/first", "/job", "/last"}) {
    require(steps_[uid + step] != 0, "no step is lost", uid + step);
  }
}

void Pipeline::judge_start(const Version& passage, const Sending& sending) {
  const Act act{sending, passage.last_change().revision};
  require(was_ever_true(loop, database, act, [&](auto& then) { return may_start(then, passage); }),
          "a Passage starts only if all that it needs was true at once", passage.name);
}

bool Pipeline::may_start(const Oracle& then, const Version& passage) const {
  const json::value& asked = passage.object.at("spec");
  const Version* gate = then.find(environments, "shop", string_at(asked, {"gate"}));
  const Version* bundle = then.find(bundles, "shop", string_at(asked, {"bundle"}));
  if (gate == nullptr || bundle == nullptr) return false;
  const json::value& spec = gate->object.at("spec");
  const json::value& rule = array_at(spec, {"admits"}).front();
  for (const json::value& upstream : array_at(rule, {"after"})) {
    if (!has_cleared(*bundle, upstream.as_string())) return false;
  }
  // One person gives every Approval, so one is as good as many.
  const bool approved = std::ranges::any_of(then.list(approvals), [&](const Version* approval) {
    return string_at(approval->object, {"spec", "gate"}) == gate->name &&
           string_at(approval->object, {"spec", "bundle"}) == bundle->name;
  });
  return (approved || !integer_at(rule, {"approvals"})) && !true_at(spec, {"suspend"}) &&
         then.all_true(array_at(spec, {"requires"}), "shop");
}

void Pipeline::judge_steps(const Version& passage, const Sending& sending) {
  const auto succeeds = [&](std::string_view name) {
    return has_succeeded(step_of(passage, name)) &&
           !has_succeeded(step_of(*passage.previous, name));
  };
  const std::string uid = text_of(passage.object, {"metadata", "uid"});
  Act act{sending, passage.last_change().revision};
  if (succeeds("job")) {
    const bool complete = was_ever_true(loop, database, act, [&](const Oracle& then) {
      const Version* job = then.find(jobs, "shop", string_at(*step_of(passage, "job"), {"job"}));
      return job != nullptr && true_condition(*job, "Complete") != nullptr;
    });
    require(complete, "a job step succeeds only once its Job is complete", passage.name);
  }
  if (succeeds("wait")) {
    // Status from before the Passage's own patch does not count.
    act.since = std::max(act.since, steps_[uid + "/first"]);
    const std::string_view gate = string_at(passage.object, {"spec", "gate"});
    const json::value& step =
        array_at(environments.find("shop", gate)->object, {"spec", "steps"})[2];
    require(targets_were_true(act, array_at(step, {"wait", "targets"}), gate),
            "a wait step succeeds only if its targets were true at once", passage.name);
  }
}

bool Pipeline::targets_were_true(const Act& act, const json::array& targets,
                                 std::string_view gate) const {
  json::array filled = targets;
  for (json::value& target : filled) {
    json::value& name = target.at("selector").at("name");
    if (name == "${{ vars.app }}") name = gate;
  }
  return was_ever_true(loop, database, act,
                       [&](const Oracle& then) { return then.all_true(filled, "shop"); });
}

void Pipeline::judge_environment(const Version& version, const Sending& sending) {
  const json::value& stay = value_at(version.object, {"status", "current"});
  const json::value& before = value_at(version.previous->object, {"status", "current"});
  if (!true_at(stay, {"verified"}) || true_at(before, {"verified"})) return;
  const std::string bundle = text_of(stay, {"bundle"});
  require(text_of(status_of(apps, version.name), {"live"}) == bundle,
          "nothing verifies on old status", version.name);
  const Version* passage = passages.find("shop", string_at(stay, {"passage"}));
  if (passage == nullptr) return require(false, "the current Passage is kept", version.name);
  const Revision patched = steps_[text_of(passage->object, {"metadata", "uid"}) + "/last"];
  require(targets_were_true({sending, std::max(passage->last_change().revision, patched)},
                            array_at(version.object, {"spec", "verify"}), version.name),
          "a verification succeeds only if its targets were true", version.name);
  verified_.insert(version.name + '/' + bundle);
}

}  // namespace sim
