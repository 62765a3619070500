#include <list>

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/json.hpp"
#include "cli/live/gate_watch.hpp"
#include "cli/output/table.hpp"
#include "cli/promotion/environments.hpp"
#include "cli/promotion/object_watch.hpp"
#include "k8s/api/json.hpp"
#include "promotion/model/kinds.hpp"

namespace cli {
namespace {

/// Prints each gate again whenever what the table says of it changes.
class Follower {
 public:
  Follower(Cluster& cluster, GateTable& table, const std::string& format)
      : cluster_(cluster), table_(table), format_(format) {}

  void show(const explain::Gate& gate, bool print_row = true) {
    const reactor::WallTime now = cluster_.loop().wall_now();
    std::string summary =
        format_.empty() ? fmt::format("{} {}", explain::state_word(gate, now),
                                      explain::state_message(gate, now))
                        : std::string(k8s::string_at(gate.object, {"metadata", "resourceVersion"}));
    if (std::exchange(shown_[gate.id], summary) == summary) return;
    if (!format_.empty()) {
      if (format_ == "yaml") print("---\n");
      print_document(gate.object, format_);
    } else if (print_row) {
      print(table_.line(gate, now));
    }
  }

  void show(const explain::Environment& one, bool print_row = true) {
    const k8s::Identity& id = one.gate.id;
    const promotion::GateStatus& status = one.gate.status;
    const std::string summary =
        format_.empty() ? fmt::format("{} {} {} {}", one.state(), one.message(), status.health,
                                      status.current ? status.current->bundle : "")
                        : id.resource_version;
    if (std::exchange(environments_shown_[id.uid], summary) == summary) return;
    if (!format_.empty()) {
      if (format_ == "yaml") print("---\n");
      print_document(one.object, format_);
    } else if (print_row) {
      const std::string table =
          environment_table({&one, 1}, id.ns != cluster_.ns(), cluster_.loop().wall_now());
      print(table.substr(table.find('\n') + 1));
    }
  }

  /// With no name, all of them.
  void add_environments(const std::string& ns, const std::string& name) {
    environments_.emplace_back(cluster_, promotion::gate_resource, ns, name);
  }

  [[noreturn]] void follow(const std::vector<explain::GateId>& scopes) {
    std::list<GateWatch> watches;
    for (const explain::GateId& scope : scopes) watches.emplace_back(cluster_, scope);
    for (;;) {
      cluster_.idle(reactor::never, [&] {
        return std::ranges::any_of(watches, &GateWatch::has_news) ||
               std::ranges::any_of(environments_, &ObjectWatch::has_news);
      });
      for (ObjectWatch& watch : environments_) {
        for (json::value& version : watch.take()) {
          if (!version.is_null()) show(explain::Environment(std::move(version)));
        }
      }
      for (GateWatch& watch : watches) report(watch);
    }
  }

 private:
  void report(GateWatch& watch) {
    for (const explain::GateId& id : watch.take_changes()) {
      if (const auto gate = watch.gates().find(id); gate != watch.gates().end()) {
        show(gate->second);
      } else if (shown_.erase(id) > 0) {
        remark(id.label() + " was deleted");
      }
    }
    const bool failing = watch.availability() == k8s::Availability::Failing;
    const std::string trouble = failing ? watch.error() : "";
    if (std::exchange(troubles_[&watch], trouble) != trouble && failing) {
      remark("warning: changes may be missed for now: " + trouble);
    }
  }

  Cluster& cluster_;
  GateTable& table_;
  const std::string& format_;
  std::map<explain::GateId, std::string> shown_;
  std::map<const GateWatch*, std::string> troubles_;
  std::list<ObjectWatch> environments_;
  std::map<std::string, std::string> environments_shown_;
};

/// The named gates that exist. A name that only a PromotionGate has goes to `environments`.
reactor::Result<std::vector<explain::Gate>> named_gates(
    Cluster& cluster, std::vector<explain::Environment>& environments) {
  std::vector<explain::Gate> found;
  for (const explain::GateId& id : cluster.named()) {
    auto gate = cluster.gate(id);
    if (!gate) return gate.error();
    if (*gate) {
      found.push_back(std::move(**gate));
    } else if (auto one = find_environment(cluster, id.cluster_scoped ? "" : id.name)) {
      environments.push_back(std::move(*one));
    } else {
      remark(cluster.describe_missing(id));
    }
  }
  return found;
}

reactor::Result<std::vector<explain::Environment>> named_environments(
    Cluster& cluster, const std::vector<std::string>& names) {
  auto all = visible_environments(cluster, cluster.ns());
  if (!all) return all;
  std::vector<explain::Environment> found;
  for (const std::string& name : names) {
    const auto one = std::ranges::find(*all, name, [](auto& each) { return each.gate.id.name; });
    if (one != all->end()) {
      found.push_back(*one);
    } else {
      remark(explain::object_label("PromotionGate", cluster.ns(), name) + " not found");
    }
  }
  return found;
}

json::value list_of(std::span<const explain::Gate> found,
                    std::span<const explain::Environment> environments) {
  json::value list = explain::as_list(found);
  for (const explain::Environment& one : environments)
    list.at("items").as_array().push_back(one.object);
  return list;
}

}  // namespace

Exit run_status(const Options& given) {
  Options options = given;
  const std::vector<std::string> names = take_environment_operands(options);
  const auto opened = Cluster::open(options);
  if (!opened) return fail(opened.error().message);
  Cluster& cluster = **opened;
  const std::string ns = options.all_namespaces ? "" : cluster.ns();
  const std::vector<explain::GateId>& named = cluster.named();
  const bool everything = given.operands.empty();
  reactor::Result<std::vector<explain::Environment>> environments;
  if (everything) environments = visible_environments(cluster, ns);
  if (!names.empty()) environments = named_environments(cluster, names);
  if (!environments) return fail(environments.error().message);
  const auto found = everything ? cluster.visible_gates(ns) : named_gates(cluster, *environments);
  if (!found) return fail(found.error().message);

  GateTable table(Terminal::standard_output(), {.ns = options.all_namespaces});
  const reactor::WallTime now = cluster.loop().wall_now();
  if (!options.output.empty()) {
    if (!options.watch) print_document(list_of(*found, *environments), options.output);
  } else if (!environments->empty()) {
    if (!found->empty()) print(table.whole(*found, now) + '\n');
    print(environment_table(*environments, options.all_namespaces, now));
  } else if (!found->empty() || options.watch) {
    print(table.whole(*found, now));
  } else if (everything) {
    remark(ns.empty() ? "No gates found."
                      : "No gates found in namespace " + ns + "; -A lists all.");
  }
  const bool missing = found->size() + environments->size() < named.size() + names.size();
  if (!options.watch) return missing ? Exit::No : Exit::Yes;

  Follower follower(cluster, table, options.output);
  for (const explain::Gate& gate : *found) follower.show(gate, false);
  for (const explain::Environment& one : *environments) {
    follower.show(one, false);
    if (!everything) follower.add_environments(ns, one.gate.id.name);
  }
  if (everything && !environments->empty()) follower.add_environments(ns, "");
  follower.follow(everything ? std::vector<explain::GateId>{{.ns = ns}, {.cluster_scoped = true}}
                             : named);
}

}  // namespace cli
