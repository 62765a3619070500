#include "mirror/content.hpp"

#include <algorithm>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <openssl/sha.h>

#include "k8s/api/json.hpp"

namespace mirror {
namespace {

namespace json = boost::json;

Content::Entries read_entries(const json::value& map) {
  Content::Entries entries;
  if (!map.is_object()) return entries;
  for (const auto& entry : map.get_object()) {
    entries.emplace(entry.key(), k8s::string_at(entry.value(), {}));
  }
  return entries;
}

json::object chosen(const Content::Entries& entries, std::span<const std::string> keys) {
  json::object out;
  for (const auto& [key, value] : entries) {
    if (keys.empty() || std::ranges::find(keys, key) != keys.end()) out[key] = value;
  }
  return out;
}

/// The fields that hold a copy's data.
json::object data_fields(const Spec& spec, const Content& content) {
  json::object fields;
  fields["data"] = chosen(content.data, spec.keys);
  if (spec.route.kind == "ConfigMap") fields["binaryData"] = chosen(content.binary_data, spec.keys);
  return fields;
}

reactor::http::Request json_request(std::string method, std::string target, std::string type,
                                    const json::value& body) {
  return {.method = std::move(method),
          .target = std::move(target),
          .headers = {{"Content-Type", std::move(type)}},
          .body = json::serialize(body),
          .repeatable = true};
}

}  // namespace

std::optional<Content> parse_content(std::string_view body) {
  boost::system::error_code error;
  const json::value object = json::parse(body, error);
  Content content{std::string(k8s::string_at(object, {"metadata", "resourceVersion"})),
                  std::string(k8s::string_at(object, {"type"})),
                  k8s::true_at(object, {"immutable"}),
                  read_entries(k8s::value_at(object, {"data"})),
                  read_entries(k8s::value_at(object, {"binaryData"}))};
  if (content.version.empty()) return std::nullopt;
  return content;
}

Summary summarize(const Content& content, std::span<const std::string> keys) {
  Summary summary{content.version, content.type, content.immutable};
  std::string text = json::serialize(chosen(content.data, keys));
  text += json::serialize(chosen(content.binary_data, keys));
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), summary.digest.data());
  summary.bytes = text.size();
  const auto missing = std::ranges::find_if(keys, [&](const std::string& key) {
    return !content.data.contains(key) && !content.binary_data.contains(key);
  });
  if (missing != keys.end()) summary.missing_key = *missing;
  return summary;
}

reactor::http::Request create_copy(const k8s::Identity& mirror, const Spec& spec,
                                   const Content& content) {
  json::object copy = data_fields(spec, content);
  copy["apiVersion"] = "v1";
  copy["kind"] = spec.route.kind;
  if (!content.type.empty()) copy["type"] = content.type;
  json::object& metadata = copy["metadata"].emplace_object();
  metadata["name"] = spec.route.name;
  metadata["ownerReferences"].emplace_array().push_back(
      json::object{{"apiVersion", mirror_resource.kind.api_version},
                   {"kind", mirror_resource.kind.name},
                   {"name", mirror.name},
                   {"uid", mirror.uid},
                   {"controller", true}});
  return json_request("POST", resource_of(spec.route.kind).path(mirror.ns), "application/json",
                      copy);
}

reactor::http::Request update_copy(const k8s::Identity& mirror, const Spec& spec,
                                   const Content& content, std::string_view version) {
  json::array patch;
  patch.push_back(
      json::object{{"op", "replace"}, {"path", "/metadata/resourceVersion"}, {"value", version}});
  for (const auto& field : data_fields(spec, content)) {
    patch.push_back(json::object{
        {"op", "add"}, {"path", "/" + std::string(field.key())}, {"value", field.value()}});
  }
  return json_request("PATCH", resource_of(spec.route.kind).path(mirror.ns, spec.route.name),
                      "application/json-patch+json", patch);
}

reactor::http::Request delete_copy(const k8s::Identity& mirror, const Route& route,
                                   std::string_view version) {
  json::object options;
  options["preconditions"].emplace_object()["resourceVersion"] = version;
  return json_request("DELETE", resource_of(route.kind).path(mirror.ns, route.name),
                      "application/json", options);
}

}  // namespace mirror
