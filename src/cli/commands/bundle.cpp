#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/json.hpp"
#include "cli/output/terminal.hpp"
#include "cli/promotion/artifact.hpp"
#include "cli/promotion/requester.hpp"
#include "promotion/model/kinds.hpp"
#include "promotion/model/names.hpp"
#include "targets/spec/field.hpp"

namespace cli {

Exit run_bundle(const Options& options) {
  const std::string& source = options.operands.front();
  if (!promotion::is_short_name(source)) {
    return fail(targets::quote(source) + " is not " + std::string(promotion::short_name_rule));
  }
  std::vector<promotion::Artifact> artifacts;
  for (const std::string& text : options.artifacts) {
    auto artifact = parse_artifact(text);
    if (!artifact) return fail(artifact.error().message);
    artifacts.push_back(std::move(*artifact));
  }
  if (artifacts.empty()) return fail("give at least one --artifact NAME=REPO:VERSION");
  std::ranges::sort(artifacts);

  Requester requester(options);
  if (!requester.cluster) return requester.exit;
  const std::string name = promotion::bundle_name(source, artifacts);
  json::object manifest{{"apiVersion", targets::api_version}, {"kind", "Bundle"}};
  manifest["metadata"].emplace_object()["name"] = name;
  manifest["spec"] = json::object{{"source", source}, {"artifacts", promotion::to_json(artifacts)}};
  const auto bundle = requester.ensure(promotion::bundle_resource, manifest);
  return bundle ? requester.report(*bundle, name) : requester.exit;
}

}  // namespace cli
