#include "cli/commands/commands.hpp"
#include "cli/files/offline.hpp"
#include "cli/json.hpp"
#include "cli/live/cluster.hpp"
#include "cli/output/tree.hpp"
#include "cli/promotion/environments.hpp"
#include "explain/why/gate_tree.hpp"
#include "explain/why/promotion_tree.hpp"
#include "promotion/model/kinds.hpp"

namespace cli {
namespace {

void print_tree(const explain::Node& root, reactor::WallTime now, const Options& options) {
  if (options.output.empty()) {
    print(render(root, Terminal::standard_output(), now));
  } else {
    print_document(to_json(root), options.output);
  }
}

Exit print_promotion(Cluster& cluster, const std::string& name, const Options& options) {
  explain::Pipeline pipeline{.ns = cluster.ns()};
  for (const k8s::Resource* resource :
       {&promotion::gate_resource, &promotion::bundle_resource, &promotion::passage_resource,
        &promotion::approval_resource}) {
    const k8s::Reply reply =
        cluster.list(resource->path(cluster.ns()),
                     [&](const json::value& object) { pipeline.add(resource->kind, object); });
    if (!reply.ok()) return fail(cluster.describe(reply));
  }
  if (!pipeline.environments.contains(name)) {
    return fail(explain::object_label("PromotionGate", cluster.ns(), name) + " not found",
                Exit::No);
  }
  const reactor::WallTime now = cluster.loop().wall_now();
  const explain::Node root = explain::promotion_tree(pipeline, name, now);
  print_tree(root, now, options);
  return explain::causes_in(root).empty() ? Exit::Yes : Exit::No;
}

/// In a cluster, a name that no Gate has may be a PromotionGate's.
Exit print_explanation(explain::Source& source, const explain::GateId& id, reactor::WallTime now,
                       const Options& options, Cluster* cluster = nullptr) {
  const auto gate = source.gate(id);
  if (!gate) return fail(gate.error().message);
  if (!*gate && cluster != nullptr && find_environment(*cluster, options.operands.front())) {
    return print_promotion(*cluster, id.name, options);
  }
  if (!*gate) return fail(source.describe_missing(id), Exit::No);
  const explain::Node root = explain::gate_tree(source, **gate, now);
  print_tree(root, now, options);
  return root.state == "Opened" ? Exit::Yes : Exit::No;
}

}  // namespace

Exit run_why(const Options& options) {
  if (options.files.empty()) {
    Options rest = options;
    const std::vector<std::string> environments = take_environment_operands(rest);
    const auto cluster = Cluster::open(rest);
    if (!cluster) return fail(cluster.error().message);
    if (!environments.empty()) return print_promotion(**cluster, environments.front(), options);
    return print_explanation(**cluster, (*cluster)->named().front(), (*cluster)->loop().wall_now(),
                             options, cluster->get());
  }
  const auto id = explain::parse_gate_id(options.operands.front(), options.ns);
  if (!id) return fail(id.error().message);
  const auto offline = Offline::load(options);
  if (!offline) return fail(offline.error().message);
  return print_explanation(**offline, *id, (*offline)->now(), options);
}

}  // namespace cli
