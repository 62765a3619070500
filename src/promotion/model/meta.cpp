#include "promotion/model/meta.hpp"

#include <boost/json/parse.hpp>

#include "k8s/api/timestamp.hpp"

namespace promotion {

Meta parse_meta(const json::value& object) {
  const json::value& metadata = k8s::value_at(object, {"metadata"});
  const auto text = [&](const char* key) { return text_at(metadata, {key}); };
  return {.id = {text("namespace"), text("name"), text("uid"), text("resourceVersion")},
          .created = time_at(metadata, {"creationTimestamp"}),
          .deleting = !k8s::value_at(metadata, {"deletionTimestamp"}).is_null()};
}

Time time_at(const json::value& root, k8s::Keys keys) {
  const auto time = k8s::parse_time(k8s::string_at(root, keys));
  return time ? std::chrono::floor<std::chrono::seconds>(*time) : Time();
}

void put(json::object& object, std::string_view key, std::string_view text) {
  if (!text.empty()) object[key] = text;
}

void put(json::object& object, std::string_view key, Time time) {
  if (time != Time()) object[key] = k8s::format_time(time);
}

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.max_depth = 256;
  options.allow_invalid_utf8 = true;
  boost::system::error_code error;
  return json::parse(text, error, {}, options);
}

}  // namespace promotion
