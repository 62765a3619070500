#include "api_server.hpp"

#include <algorithm>
#include <charconv>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "patch.hpp"
#include "selector.hpp"

namespace sim {
namespace {

/// Removes and returns what comes before the first `separator`.
std::string_view cut(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

std::uint64_t to_number(std::string_view text, int base = 10) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%') {
      plain += static_cast<char>(to_number(text.substr(i + 1, 2), 16));
      i += 2;
    } else {
      plain += text[i] == '+' ? ' ' : text[i];
    }
  }
  return plain;
}

void append_object(std::string& out, const Version& version, const Route& route) {
  if (!route.metadata_only) {
    out += version.text;
    return;
  }
  if (version.metadata_text.empty()) {
    version.metadata_text = json::serialize(version.object.at("metadata"));
  }
  out.append(R"({"kind":"PartialObjectMetadata","apiVersion":"meta.k8s.io/v1","metadata":)")
      .append(version.metadata_text)
      .append("}");
}

/// The objects that a list asks for. Empty if a selector is malformed, or not by name.
std::optional<std::vector<const Version*>> selected_by(const Route& route, Revision at) {
  const std::string field = percent_decoded(route.parameter("fieldSelector"));
  std::string_view name = field;
  if (!field.empty() && cut(name, '=') != "metadata.name") return std::nullopt;
  const auto labels = parse_label_selector(percent_decoded(route.parameter("labelSelector")));
  if (!labels) return std::nullopt;
  std::vector<const Version*> objects = route.table->list(at);
  std::erase_if(objects, [&](const Version* one) {
    return (!route.ns.empty() && one->ns != route.ns) || (!field.empty() && one->name != name) ||
           !has_labels(*one, *labels);
  });
  return objects;
}

Response too_large_version() {
  return {.status = 504,
          .headers = {{"retry-after", "1"}},
          .body = R"({"kind":"Status","code":504,"reason":"Timeout",)"
                  R"("message":"Timeout: Too large resource version","details":{"causes":[)"
                  R"({"reason":"ResourceVersionTooLarge","message":"Too large resource version"}],)"
                  R"("retryAfterSeconds":1}})"};
}

/// Whether `claims` has a value under `key` that is not the stored object's.
bool contradicts(const json::value& claims, const Version& old, std::string_view key) {
  const std::string_view claimed = string_at(claims, {key});
  return !claimed.empty() && claimed != string_at(old.object, {"metadata", key});
}

/// Gives `to` the members of `from` that are, or are not, the status.
void copy_members(const json::value& from, json::value& to, bool status) {
  for (const auto& member : from.as_object()) {
    if ((member.key() == "status") == status) to.as_object()[member.key()] = member.value();
  }
}

}  // namespace

std::string_view Route::parameter(std::string_view key) const {
  for (std::string_view rest = query; !rest.empty();) {
    std::string_view pair = cut(rest, '&');
    if (cut(pair, '=') == key) return pair;
  }
  return {};
}

std::uint64_t Route::number(std::string_view key) const { return to_number(parameter(key)); }

std::string_view header_of(const Request& request, std::string_view name) {
  for (const auto& [key, value] : request.headers) {
    if (key == name) return value;
  }
  return {};
}

Response refusal(int code, std::string_view reason) {
  return {.status = code,
          .body = fmt::format(R"({{"kind":"Status","code":{},"reason":"{}"}})", code, reason)};
}

Route ApiServer::route(const Request& request) const {
  std::string_view query = request.target;
  std::string_view path = cut(query, '?').substr(1);
  Route route{.metadata_only =
                  header_of(request, "Accept").find("as=PartialObject") != std::string_view::npos,
              .query = std::string(query)};
  route.watch = route.parameter("watch") == "true";
  const std::string_view root = cut(path, '/');
  if (root != "api" && root != "apis") return route;
  route.api_version = cut(path, '/');
  if (root == "apis") route.api_version.append("/").append(cut(path, '/'));
  route.discovery = path.empty();

  if (path.starts_with("namespaces/") && std::ranges::count(path, '/') >= 2) {
    cut(path, '/');
    route.ns = cut(path, '/');
  }
  const std::string_view plural = cut(path, '/');
  route.name = cut(path, '/');
  route.status = path == "status";
  for (Table& table : database_.tables()) {
    const k8s::Resource& resource = table.resource;
    if (resource.plural == plural && resource.kind.api_version == route.api_version) {
      route.table = &table;
    }
  }
  return route;
}

Response ApiServer::answer(const Request& request, const Route& route) {
  if (route.api_version.empty()) return {.status = 200, .body = "ok"};
  if (route.discovery) return discover(route);
  if (route.table == nullptr || !route.table->served) return refusal(404, "NotFound");
  if (request.method == "POST") return create(request, route);
  if (route.name.empty()) {
    if (!route.watch) return list(route);
    if (route.has_selector()) return refusal(400, "WatchesWithSelectorsAreNotSimulated");
    return route.table->resource.watchable ? Response{.status = 200} : refusal(405, "NotAllowed");
  }
  const Version* old = route.table->find(route.ns, route.name);
  if (old == nullptr) return refusal(404, "NotFound");
  if (request.method == "GET") {
    Response found{.status = 200};
    append_object(found.body, *old, route);
    return found;
  }
  return request.method == "DELETE" ? erase(request, route, *old) : modify(request, route, *old);
}

std::string ApiServer::events(const Route& route, Revision& cursor, Revision until) {
  std::string lines;
  const std::vector<const Version*>& history = route.table->history;
  for (auto at = std::ranges::upper_bound(history, cursor, {}, &Version::revision);
       at != history.end() && (*at)->revision <= until; ++at) {
    const Version& version = **at;
    if (!route.ns.empty() && version.ns != route.ns) continue;
    const char* type = version.deleted ? "DELETED" : version.previous ? "MODIFIED" : "ADDED";
    lines.append(R"({"type":")").append(type).append(R"(","object":)");
    append_object(lines, version, route);
    lines += "}\n";
  }
  cursor = std::max(cursor, until);
  return lines;
}

Response ApiServer::discover(const Route& route) const {
  std::string resources;
  for (const Table& table : database_.tables()) {
    const k8s::Resource& resource = table.resource;
    if (!table.served || resource.kind.api_version != route.api_version) continue;
    resources += fmt::format(R"({}{{"name":"{}","kind":"{}","namespaced":{},"verbs":["list"{}]}})",
                             resources.empty() ? "" : ",", resource.plural, resource.kind.name,
                             resource.namespaced, resource.watchable ? R"(,"watch")" : "");
  }
  if (resources.empty()) return refusal(404, "NotFound");
  return {.status = 200, .body = R"({"kind":"APIResourceList","resources":[)" + resources + "]}"};
}

/// A page may be shorter than its limit, and here often is, so that small lists have several.
Response ApiServer::list(const Route& route) {
  std::string_view token = route.parameter("continue");
  Revision at = database_.revision();
  if (!token.empty()) at = to_number(cut(token, '-'));
  if (route.parameter("resourceVersionMatch") == "Exact") at = route.number("resourceVersion");
  if (std::max(at, route.number("resourceVersion")) > database_.revision()) {
    return too_large_version();
  }
  if (at < database_.compacted()) return refusal(410, "Expired");
  const auto selected = selected_by(route, at);
  if (!selected) return refusal(400, "BadRequest");

  const std::vector<const Version*>& all = *selected;
  const std::size_t first = to_number(token);
  std::size_t size = route.number("limit");
  if (size > 0 && dice_.percent(30)) size = std::min(size, dice_.below(3) + 1);
  const std::size_t end = size > 0 ? std::min(all.size(), first + size) : all.size();
  std::string body =
      fmt::format(R"({{"kind":"{}List","metadata":{{"resourceVersion":"{}"{}}},"items":[)",
                  route.metadata_only ? "PartialObjectMetadata" : route.table->resource.kind.name,
                  at, end < all.size() ? fmt::format(R"(,"continue":"{}-{}")", at, end) : "");
  for (std::size_t i = first; i < end; ++i) {
    append_object(body.append(i > first ? "," : ""), *all[i], route);
  }
  return {.status = 200, .body = std::move(body) + "]}"};
}

Response ApiServer::create(const Request& request, const Route& route) {
  json::value object = json::parse(request.body, database_.storage());
  object.as_object().erase("status");
  json::object& metadata = object.at("metadata").as_object();
  if (!route.ns.empty()) metadata["namespace"] = route.ns;
  if (!metadata.contains("name")) {
    metadata["name"] =
        fmt::format("{}{}", string_at(object, {"metadata", "generateName"}), database_.revision());
  }
  if (route.table->find(route.ns, metadata.at("name").as_string()) != nullptr) {
    return refusal(409, "AlreadyExists");
  }
  return store(request, route, std::move(object), 201);
}

Response ApiServer::modify(const Request& request, const Route& route, const Version& old) {
  json::value body = json::parse(request.body, database_.storage());
  const std::string_view type = header_of(request, "Content-Type");
  json::value next(json::object_kind, database_.storage());
  next.get_object().reserve(old.object.as_object().size() + 1);
  if (request.method == "PUT") {
    next = std::move(body);
  } else {
    // Most writes replace a status whole, so copying the old one would be the simulator's main
    // cost.
    copy_members(old.object, next, false);
    if (!route.status || !replaces_member(type, body, "/status"))
      copy_members(old.object, next, true);
    if (!apply_patch(next, type, std::move(body))) return refusal(422, "Invalid");
  }
  if (contradicts(next.at("metadata"), old, "resourceVersion")) return refusal(409, "Conflict");
  if (route.status) {
    // As on a real server, a uid in a write to the status guards nothing.
    for (const char* kept : {"metadata", "spec"}) {
      const json::value& before = value_at(old.object, {kept});
      if (value_at(next, {kept}) != before) next.as_object()[kept] = before;
    }
  } else {
    if (contradicts(next.at("metadata"), old, "uid")) return refusal(409, "Conflict");
    next.as_object().erase("status");
    copy_members(old.object, next, true);
  }
  return store(request, route, std::move(next), 200);
}

Response ApiServer::erase(const Request& request, const Route& route, const Version& old) {
  const json::value options = request.body.empty() ? json::value() : json::parse(request.body);
  const json::value& preconditions = value_at(options, {"preconditions"});
  if (contradicts(preconditions, old, "uid") ||
      contradicts(preconditions, old, "resourceVersion")) {
    return refusal(409, "Conflict");
  }
  database_.remove(*route.table, route.ns, route.name);
  if (on_write) on_write(request, *route.table, *route.table->history.back());
  return {.status = 200, .body = old.text};
}

Response ApiServer::store(const Request& request, const Route& route, json::value object,
                          int code) {
  const Revision before = database_.revision();
  const Version& stored = database_.put(*route.table, std::move(object), route.status);
  if (on_write && stored.revision > before) on_write(request, *route.table, stored);
  return {.status = code, .body = stored.text};
}

}  // namespace sim
