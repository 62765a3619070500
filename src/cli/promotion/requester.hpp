#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/json.hpp"
#include "cli/live/cluster.hpp"

namespace cli {

/// The requests of the commands that act on promotion. A call that gives nothing has printed why,
/// and set `exit`.
class Requester {
 public:
  /// Test `cluster` before use.
  explicit Requester(const Options& options);

  std::optional<json::value> get(const k8s::Resource& resource, const std::string& name);

  /// The PromotionGate that an operand names.
  std::optional<json::value> environment(std::string_view operand);

  /// Creates the object, or gives the one of that name that has the same spec already.
  std::optional<json::value> ensure(const k8s::Resource& resource, const json::object& manifest);

  std::optional<json::value> send(reactor::http::Request request);

  /// The caller's name, as the API server knows it.
  std::optional<std::string> actor();

  /// Prints the object if `-o` asks for that, or else the line.
  Exit report(const json::value& object, std::string_view line) const;

  std::unique_ptr<Cluster> cluster;
  Exit exit = Exit::CannotTell;

 private:
  std::optional<json::value> body_of(const k8s::Reply& reply);

  std::string format_;
};

}  // namespace cli
