#pragma once

#include <functional>
#include <string>

#include "database.hpp"
#include "dice.hpp"
#include "reactor/http/message.hpp"

namespace sim {

using reactor::http::Request;
using reactor::http::Response;

/// What a request is about.
struct Route {
  /// Empty for a path outside the API, such as `/readyz`.
  std::string api_version;
  /// Null for discovery, and for a kind that was never defined.
  Table* table = nullptr;
  bool discovery = false;
  std::string ns;
  std::string name;
  bool status = false;
  bool metadata_only = false;
  bool watch = false;
  std::string query;

  /// A query parameter, not decoded; empty if there is none.
  std::string_view parameter(std::string_view key) const;

  /// Zero if there is none.
  std::uint64_t number(std::string_view key) const;

  bool has_selector() const {
    return !parameter("labelSelector").empty() || !parameter("fieldSelector").empty();
  }
};

/// Empty if there is none.
std::string_view header_of(const Request& request, std::string_view name);

/// An error with a Status object as its body.
Response refusal(int code, std::string_view reason);

/// A healthy API server over a Database: discovery, and create, get, list, watch, update, patch and
/// delete for any kind, with a status subresource. Lists take selectors, and watches do not. It has
/// no finalizers or validation.
class ApiServer {
 public:
  ApiServer(Database& database, Dice& dice) : database_(database), dice_(dice) {}

  Route route(const Request& request) const;

  /// A watch that is accepted gets 200 and no body; its lines come from `events`.
  Response answer(const Request& request, const Route& route);

  /// The watch's lines for what changed after `cursor` and up to `until`, to which it moves it.
  static std::string events(const Route& route, Revision& cursor, Revision until);

  Database& database() { return database_; }

  /// Called when a request has changed an object, with the new version.
  std::function<void(const Request&, const Table&, const Version&)> on_write;

 private:
  Response discover(const Route& route) const;
  Response list(const Route& route);
  Response create(const Request& request, const Route& route);
  Response modify(const Request& request, const Route& route, const Version& old);
  Response erase(const Request& request, const Route& route, const Version& old);
  Response store(const Request& request, const Route& route, json::value object, int code);

  Database& database_;
  Dice& dice_;
};

}  // namespace sim
