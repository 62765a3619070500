#include "workload.hpp"

#include <boost/json/parse.hpp>

#include "k8s/api/timestamp.hpp"
#include "objects.hpp"

namespace sim {

using namespace std::chrono_literals;

namespace {

constexpr std::size_t gate_ranks = 4;

constexpr std::string_view definition_name = "gadgets.b.test";

json::object selector_of(const Table& table) {
  return {{"apiVersion", table.resource.kind.api_version}, {"kind", table.resource.kind.name}};
}

/// The namespace that most objects of the kind are in.
std::string_view home_of(const Table& table) { return table.resource.namespaced ? "a" : ""; }

json::object selector_of(const Table& table, std::string_view name) {
  json::object selector = selector_of(table);
  selector["name"] = name;
  selector["namespace"] = "a";
  return selector;
}

/// `validator` may be null.
json::object target_of(std::string_view name, json::object selector, json::value validator) {
  json::object target{{"name", name}};
  target["selector"] = std::move(selector);
  json::array& validators = target["validators"].emplace_array();
  if (!validator.is_null()) validators.push_back(std::move(validator));
  return target;
}

json::object condition(std::string_view type, bool holds, std::int64_t generation) {
  return {{"type", type}, {"status", holds ? "True" : "False"}, {"observedGeneration", generation}};
}

json::value one_of(Dice& dice, std::initializer_list<const char*> texts) {
  return json::parse(dice.among(texts));
}

}  // namespace

Workload::Workload(World& world)
    : world_(world),
      dice_(world.dice),
      widgets_(world.database.define({{"a.test/v1", "Widget"}, "widgets", true})),
      gadgets_(world.database.define({{"b.test/v1", "Gadget"}, "gadgets"})),
      meters_(world.database.define({{"c.test/v1", "Meter"}, "meters", true, true, false})),
      cycles_(dice_.percent(10)),
      polling_(dice_.percent(15)) {
  world.database.serve(gadgets_, false);
  if (dice_.percent(70)) toggle_definition();
}

Table& Workload::any_target_kind() {
  if (polling_ && dice_.percent(30)) return meters_;
  return dice_.percent(70) ? widgets_ : gadgets_;
}

void Workload::change_object() {
  Table& table = any_target_kind();
  if (!table.served) return;
  const std::string ns = !table.resource.namespaced ? "" : dice_.percent(85) ? "a" : "b";
  const std::string name = dice_.among({"x", "y"});
  if (dice_.percent(25)) {
    world_.remove(table, ns, name);
    if (dice_.percent(60)) return;
  }
  const Version* old = table.find(ns, name);
  json::value object = old != nullptr ? old->object : blank(ns, name);
  const auto touches = [&] { return old == nullptr || dice_.percent(50); };
  if (touches()) {
    member(object, "metadata")["labels"] =
        one_of(dice_, {R"({"app":"p"})", R"({"app":"p","tier":"t"})", R"({"app":"q"})", "{}"});
  }
  if (dice_.percent(15)) member(object, "spec")["edit"] = world_.database.revision();
  if (touches()) {
    const std::int64_t generation = old != nullptr ? old->generation : 1;
    json::array& conditions = member(object, "status")["conditions"].emplace_array();
    conditions.push_back(condition("Ready", dice_.percent(70), generation));
    if (dice_.percent(10)) conditions.push_back(condition("Stalled", true, generation));
  }
  for (const char* field : {"f", "g", "rare"}) {
    if (!touches()) continue;
    member(object, "status")[field] = dice_.percent(75) ? "on" : "off";
    if (dice_.percent(25)) member(object, "status").erase(field);
  }
  world_.put(table, std::move(object));
}

void Workload::set_object(Table& kind, std::string_view name, bool ready) {
  if (!kind.served) return;
  const Version* old = kind.find(home_of(kind), name);
  json::value object = draft(kind, home_of(kind), name);
  json::object& status = member(object, "status");
  status["conditions"].emplace_array().push_back(
      condition("Ready", ready, old != nullptr ? old->generation : 1));
  for (const char* field : {"f", "g", "rare"}) status[field] = ready ? "on" : "off";
  world_.put(kind, std::move(object));
}

json::object Workload::flip_object(Table& kind) {
  const char* name = dice_.among({"x", "y"});
  const Version* old = kind.find(home_of(kind), name);
  const bool was_ready = old != nullptr && string_at(old->object, {"status", "f"}) == "on";
  if (was_ready && dice_.percent(30)) {
    // A new spec leaves the status stale, as a new image does a Deployment's.
    json::value object = old->object;
    member(object, "spec")["edit"] = std::to_string(world_.database.revision());
    world_.put(kind, std::move(object));
  } else {
    set_object(kind, name, !was_ready);
  }
  return selector_of(kind, name);
}

void Workload::create_gate_on(std::size_t rank, const json::object& selector) {
  const Place place = place_of(rank);
  world_.remove(place.table, place.ns, place.name);
  json::object spec;
  spec["targets"].emplace_array().push_back(target_of("A", selector, any_validator()));
  if (dice_.percent(25)) spec["expression"] = "!A";
  if (dice_.percent(25)) spec["latch"] = true;
  put_gate(rank, std::move(spec));
}

void Workload::read_rare_field(const Table& kind) {
  json::object spec;
  spec["targets"].emplace_array().push_back(target_of(
      "A", selector_of(kind, dice_.among({"x", "y"})),
      one_of(dice_, {R"({"jsonPointer":{"pointer":"/status/rare","value":"on"}})",
                     R"({"jsonPointer":{"pointer":"/status/rare","operator":"DoesNotExist"}})"})));
  put_gate(any_rank(), std::move(spec));
}

Workload::Turns Workload::begin_turns() {
  Turns turns{{&widgets_, polling_ && dice_.percent(50) ? &meters_ : &gadgets_}, dice_.percent(40)};
  if (dice_.percent(50)) std::swap(turns.kinds[0], turns.kinds[1]);
  take_turn(turns, 1);
  take_turn(turns, 3);
  const json::value validator = turns.absent ? json::value() : json::parse(R"({"ready":{}})");
  json::object spec{{"expression", turns.absent ? "!A&&!B" : "A&&B"}};
  json::array& targets = spec["targets"].emplace_array();
  targets.push_back(target_of("A", selector_of(*turns.kinds[0], "x"), validator));
  targets.push_back(target_of("B", selector_of(*turns.kinds[1], "x"), validator));
  put_gate(any_rank(), std::move(spec));
  return turns;
}

void Workload::take_turn(const Turns& turns, std::size_t turn) {
  Table& kind = *turns.kinds.at(turn / 2 % 2);
  const bool obliges = turn % 2 == 0;
  if (turns.absent && obliges) return world_.remove(kind, home_of(kind), "x");
  set_object(kind, "x", obliges);
}

std::size_t Workload::any_rank() { return dice_.below(gate_ranks); }

void Workload::change_gate(std::size_t rank) {
  const Place place = place_of(rank);
  if (dice_.percent(25)) {
    world_.remove(place.table, place.ns, place.name);
    if (dice_.percent(30)) return;
  }
  const Version* old = place.table.find(place.ns, place.name);
  if (old == nullptr || dice_.percent(65)) return put_gate(rank, any_spec(rank));
  json::value gate = old->object;
  member(gate, "metadata")["annotations"] = any_override();
  world_.put(place.table, std::move(gate));
}

void Workload::put_gate(std::size_t rank, json::object spec) {
  const Place place = place_of(rank);
  json::value gate = draft(place.table, place.ns, place.name);
  member(gate, "metadata")["labels"].emplace_object()["rank"] = std::to_string(rank);
  spec["evaluationPeriod"] = "4s";
  member(gate, "spec") = std::move(spec);
  world_.put(place.table, std::move(gate));
}

void Workload::change_pod() {
  if (dice_.percent(20)) return world_.remove(world_.pods, "a", dice_.among({"p", "q"}));
  create_pod(any_rank());
}

void Workload::create_pod(std::size_t rank) {
  const char* name = dice_.among({"p", "q"});
  world_.remove(world_.pods, "a", name);
  const Place gate = place_of(rank);
  json::value pod = blank("a", name);
  json::array& holds = member(pod, "spec")["schedulingGates"].emplace_array();
  holds.push_back(json::object{{"name", "other.test/hold"}});
  holds.push_back(
      json::object{{"name", (gate.ns.empty() ? "cluster.gate.sh/" : "gate.sh/") + gate.name}});
  world_.put(world_.pods, std::move(pod));
}

void Workload::toggle_definition() {
  if (world_.definitions.find("", definition_name) != nullptr) {
    world_.database.serve(gadgets_, false);
    return world_.remove(world_.definitions, "", definition_name);
  }
  world_.put(world_.definitions, blank("", definition_name));
  if (!world_.process) return follow_definition();
  // Discovery lags the definition.
  world_.network.later(dice_.between(0ms, 300ms), [this] { follow_definition(); });
}

void Workload::follow_definition() {
  world_.database.serve(gadgets_, world_.definitions.find("", definition_name) != nullptr);
}

Workload::Place Workload::place_of(std::size_t rank) {
  const std::string name = "g" + std::to_string(rank);
  return rank == 1 ? Place{world_.cluster_gates, "", name} : Place{world_.gates, "a", name};
}

json::object Workload::any_spec(std::size_t rank) {
  json::array targets;
  const auto count = dice_.among<std::size_t>({1, 1, 2, 2, 3});
  for (std::size_t i = 0; i < count; ++i) {
    const bool nested = (rank > 0 || cycles_) && dice_.percent(cycles_ ? 60 : 35);
    json::object target = nested
                              ? gate_target(cycles_ ? dice_.below(gate_ranks) : dice_.below(rank))
                              : object_target(place_of(rank).ns.empty());
    target["name"] = std::string(1, "ABC"[i]);
    targets.push_back(std::move(target));
  }
  json::object spec;
  spec["targets"] = std::move(targets);
  if (count == 3) {
    spec["expression"] = dice_.among({"A&&(B||!C)", "A||B&&C", "!(A&&B)&&C", "!A||B||C"});
  } else {
    spec["operation"] =
        json::object{{"operator", dice_.among({"And", "Or"})}, {"invert", dice_.percent(35)}};
  }
  add_options(spec);
  return spec;
}

void Workload::add_options(json::object& spec) {
  if (dice_.percent(30)) {
    spec["consolidation"] =
        one_of(dice_, {R"({"count":2,"delay":"1500ms"})", R"({"count":3,"delay":"400ms"})"});
  }
  if (dice_.percent(10)) spec["latch"] = true;
  if (dice_.percent(15)) spec["timeout"] = dice_.among({"1s", "3s"});
  if (!dice_.percent(20)) return;
  spec["windows"] = one_of(dice_, {R"([{"schedule":"0 0 * * *","duration":"58s"}])",
                                   R"([{"schedule":"0 0 * * *","duration":"63s"}])",
                                   R"([{"schedule":"1 0 * * *","duration":"2s"}])",
                                   R"([{"schedule":"1 0 * * *","duration":"36000s"}])",
                                   R"([{"schedule":"1 0 * * *","duration":"4s","deny":true}])",
                                   R"([{"schedule":"0 0 * * *","duration":"59s","deny":true},
                         {"schedule":"0 0 * * *","duration":"61s"}])"});
}

json::value Workload::any_validator() {
  return one_of(dice_, {R"({"ready":{}})", R"({"matchCondition":{"type":"Ready"}})",
                        R"({"jsonPointer":{"pointer":"/status/f","value":"on"}})",
                        R"({"jsonPointer":{"pointer":"/status/g","value":"on"}})",
                        R"({"jsonPointer":{"pointer":"/status/g","operator":"DoesNotExist"}})"});
}

json::object Workload::object_target(bool from_cluster_gate) {
  json::object selector = selector_of(any_target_kind());
  json::array validators;
  if (dice_.percent(50)) {
    selector["name"] = dice_.among({"x", "y"});
    if (from_cluster_gate) selector["namespace"] = "a";
  } else {
    selector["labelSelector"] = any_label_selector();
    if (dice_.percent(40)) {
      validators.push_back(
          one_of(dice_, {R"({"atLeast":{"count":1}})", R"({"atLeast":{"count":2}})"}));
    }
  }
  if (dice_.percent(10)) selector["namespace"] = "b";
  if (dice_.percent(80)) validators.push_back(any_validator());
  return {{"selector", std::move(selector)}, {"validators", std::move(validators)}};
}

json::object Workload::gate_target(std::size_t rank) {
  const Place place = place_of(rank);
  json::object selector = selector_of(place.table);
  if (!place.ns.empty()) selector["namespace"] = place.ns;
  if (dice_.percent(75)) {
    selector["name"] = place.name;
  } else {
    selector["labelSelector"] = json::parse(fmt::format(
        R"({{"matchExpressions":[{{"key":"rank","operator":"In","values":["0","{}"]}}]}})", rank));
  }
  return {{"selector", std::move(selector)},
          {"validators",
           one_of(dice_, {R"([{"matchCondition":{"type":"Opened"}}])", R"([{"ready":{}}])",
                          R"([{"jsonPointer":{"pointer":"/status/state","value":"Opened"}}])"})}};
}

json::object Workload::any_label_selector() {
  return one_of(dice_,
                {R"({"matchLabels":{"app":"p"}})", R"({"matchLabels":{"app":"p","tier":"t"}})",
                 R"({"matchExpressions":[{"key":"app","operator":"In","values":["p","q"]}]})",
                 R"({"matchExpressions":[{"key":"app","operator":"NotIn","values":["q"]}]})",
                 R"({"matchExpressions":[{"key":"app","operator":"Exists"}]})",
                 R"({"matchExpressions":[{"key":"tier","operator":"DoesNotExist"}]})"})
      .as_object();
}

json::object Workload::any_override() {
  json::object annotations;
  if (dice_.percent(30)) return annotations;
  annotations["gate.sh/override"] = dice_.among({"Opened", "Closed"});
  if (dice_.percent(60)) {
    annotations["gate.sh/override-until"] = k8s::format_time(world_.loop.wall_now() + 3s);
  }
  return annotations;
}

}  // namespace sim
