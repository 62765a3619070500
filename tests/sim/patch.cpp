#include "patch.hpp"

#include <algorithm>
#include <string>

#include "k8s/api/json.hpp"

namespace sim {
namespace {

namespace json = boost::json;

bool apply_operation(json::value& object, json::value& operation) {
  const std::string_view op = k8s::string_at(operation, {"op"});
  const std::string_view path = k8s::string_at(operation, {"path"});
  boost::system::error_code missing;
  const json::value* old = object.find_pointer(path, missing);
  if (op == "test") return old != nullptr && *old == k8s::value_at(operation, {"value"});
  if (op != "add" && old == nullptr) return false;

  const std::size_t slash = path.rfind('/');
  json::value* parent = object.find_pointer(path.substr(0, slash), missing);
  if (parent == nullptr || !parent->is_object()) return false;
  std::string key;
  for (std::size_t i = slash + 1; i < path.size(); ++i) {
    key += path[i] != '~' ? path[i] : path.at(++i) == '1' ? '/' : '~';
  }
  if (op == "remove") return parent->get_object().erase(key) == 1;
  parent->get_object()[key] = std::move(operation.at("value"));
  return true;
}

bool deletes_by_name(const json::value& patch) {
  const json::array* list = patch.if_array();
  return list != nullptr && !list->empty() && k8s::string_at(list->front(), {"$patch"}) == "delete";
}

void merge_into(json::value& object, const json::value& patch, bool strategic) {
  if (strategic && deletes_by_name(patch)) {
    json::array& list = object.is_array() ? object.get_array() : object.emplace_array();
    for (const json::value& deletion : patch.get_array()) {
      const auto named = [&](const json::value& item) {
        return item.at("name") == deletion.at("name");
      };
      list.erase(std::remove_if(list.begin(), list.end(), named), list.end());
    }
  } else if (!patch.is_object()) {
    object = patch;
  } else {
    json::object& members = object.is_object() ? object.get_object() : object.emplace_object();
    for (const auto& member : patch.get_object()) {
      merge_into(members[member.key()], member.value(), strategic);
      if (member.value().is_null()) members.erase(member.key());
    }
  }
}

}  // namespace

bool apply_patch(json::value& object, std::string_view content_type, json::value patch) {
  if (content_type != "application/json-patch+json") {
    merge_into(object, patch, content_type == "application/strategic-merge-patch+json");
    return true;
  }
  return std::ranges::all_of(patch.as_array(),
                             [&](json::value& one) { return apply_operation(object, one); });
}

bool replaces_member(std::string_view content_type, const json::value& patch,
                     std::string_view path) {
  if (content_type != "application/json-patch+json") return false;
  for (const json::value& operation : patch.as_array()) {
    const std::string_view touched = k8s::string_at(operation, {"path"});
    if (!touched.starts_with(path)) continue;
    return touched == path && k8s::string_at(operation, {"op"}) == "add";
  }
  return false;
}

}  // namespace sim
