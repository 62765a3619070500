#include "cli/commands/commands.hpp"
#include "cli/json.hpp"
#include "cli/output/terminal.hpp"
#include "cli/promotion/requester.hpp"
#include "promotion/model/kinds.hpp"
#include "promotion/model/passage.hpp"

namespace cli {
namespace {

/// The Passage that the operand names; or a gate's active one, or else its only unfinished one.
std::optional<std::string> passage_to_abort(Requester& requester, const std::string& operand) {
  if (operand.starts_with("passage/")) return operand.substr(operand.find('/') + 1);
  const auto gate = requester.environment(operand);
  if (!gate) return std::nullopt;
  const std::string active = promotion::text_at(*gate, {"status", "activePassage"});
  if (!active.empty()) return active;

  const std::string name = promotion::parse_meta(*gate).id.name;
  std::vector<std::string> waiting;
  Cluster& cluster = *requester.cluster;
  const k8s::Reply reply =
      cluster.list(promotion::passage_resource.path(cluster.ns()), [&](const json::value& one) {
        const promotion::Passage passage = promotion::parse_passage(one);
        if (passage.gate == name && !passage.finished()) waiting.push_back(passage.id.name);
      });
  if (!reply.ok()) {
    requester.exit = fail(cluster.describe(reply));
  } else if (waiting.size() == 1) {
    return waiting.front();
  } else if (waiting.empty()) {
    requester.exit = fail(name + " has no unfinished Passage", Exit::No);
  } else {
    requester.exit =
        fail("several Passages are waiting; name one, such as passage/" + waiting[0], Exit::No);
  }
  return std::nullopt;
}

}  // namespace

Exit run_abort(const Options& options) {
  Requester requester(options);
  if (!requester.cluster) return requester.exit;
  const auto name = passage_to_abort(requester, options.operands.front());
  const auto found = name ? requester.get(promotion::passage_resource, *name) : std::nullopt;
  if (!found) return requester.exit;
  if (const promotion::Passage passage = promotion::parse_passage(*found); passage.finished()) {
    return fail(*name + " has ended already: " + std::string(to_string(passage.status.phase)),
                Exit::No);
  }
  const auto patched =
      requester.send({.method = "PATCH",
                      .target = promotion::passage_resource.path(requester.cluster->ns(), *name),
                      .headers = {{"Content-Type", "application/merge-patch+json"}},
                      .body = R"({"spec":{"abort":true}})",
                      .repeatable = true});
  if (!patched) return requester.exit;
  return requester.report(*patched, *name + " is being aborted; what it has done is not undone");
}

}  // namespace cli
