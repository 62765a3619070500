#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/json.hpp"
#include "cli/live/cluster.hpp"
#include "cli/output/terminal.hpp"
#include "k8s/api/timestamp.hpp"

namespace cli {
namespace {

/// All three annotations are written, so that nothing of an earlier override is left.
std::string override_patch(std::string_view state, std::string_view until,
                           std::string_view reason) {
  const auto or_null = [](std::string_view text) {
    return text.empty() ? json::value() : json::value(text);
  };
  json::object patch;
  json::object& annotations = patch["metadata"].emplace_object()["annotations"].emplace_object();
  annotations[gates::override_annotation] = or_null(state);
  annotations[gates::override_until_annotation] = or_null(until);
  annotations[gates::override_reason_annotation] = or_null(reason);
  return json::serialize(patch);
}

}  // namespace

Exit run_override(const Options& options) {
  const auto opened = Cluster::open(options);
  if (!opened) return fail(opened.error().message);
  Cluster& cluster = **opened;
  const explain::GateId& id = cluster.named().front();
  const std::string_view state = options.command == "open"    ? "Opened"
                                 : options.command == "close" ? "Closed"
                                                              : "";
  std::string until;
  if (options.override_for) {
    const auto span = std::chrono::ceil<std::chrono::microseconds>(*options.override_for);
    until =
        k8s::format_time(std::chrono::ceil<std::chrono::seconds>(cluster.loop().wall_now() + span));
  }

  const k8s::Reply reply =
      cluster.send({.method = "PATCH",
                    .target = k8s::with_query(id.path(), {{"fieldManager", "kubectl-gate"}}),
                    .headers = {{"Content-Type", "application/merge-patch+json"}},
                    .body = override_patch(state, until, options.reason),
                    .timeout = Cluster::request_timeout,
                    .repeatable = true});
  if (is_missing_object(reply)) return fail(cluster.describe_missing(id), Exit::No);
  if (!reply.ok()) {
    const bool refused = reply.code == 400 || reply.code == 403 || reply.code == 422;
    return fail(cluster.describe(reply), refused ? Exit::No : Exit::CannotTell);
  }

  if (!options.output.empty()) {
    print_document(parse_object(reply.body), options.output);
  } else if (state.empty()) {
    print(Terminal().show(id.label() + " is released, and follows its spec") + '\n');
  } else {
    const std::string end =
        until.empty() ? "you run: kubectl gate release " + id.argument() : until;
    print(Terminal().show(fmt::format("{} is held {} until {}", id.label(), state, end)) + '\n');
  }
  return Exit::Yes;
}

}  // namespace cli
