#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/json.hpp"
#include "cli/promotion/requester.hpp"
#include "promotion/model/kinds.hpp"
#include "promotion/model/names.hpp"

namespace cli {

Exit run_approve(const Options& options) {
  Requester requester(options);
  if (!requester.cluster) return requester.exit;
  const auto environment = requester.environment(options.operands[0]);
  if (!environment) return requester.exit;
  const auto found = requester.get(promotion::bundle_resource, options.operands[1]);
  const auto actor = found ? requester.actor() : std::nullopt;
  if (!actor) return requester.exit;

  const std::string gate = promotion::parse_meta(*environment).id.name;
  const k8s::Identity bundle = promotion::parse_meta(*found).id;
  const std::string name = promotion::hashed_name(
      gate + '-' + bundle.name, fmt::format("{}/{}/{}", gate, bundle.uid, *actor));
  json::object manifest = promotion::request_manifest(promotion::approval_resource.kind, name, gate,
                                                      bundle.name, *actor);
  promotion::set_owner(manifest, promotion::bundle_resource.kind, bundle);
  const auto approval = requester.ensure(promotion::approval_resource, manifest);
  if (!approval) return requester.exit;
  return requester.report(*approval,
                          fmt::format("{} is approved for {} by {}", bundle.name, gate, *actor));
}

}  // namespace cli
