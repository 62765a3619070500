#include "cel/value.hpp"

#include <array>

#include <boost/json/value.hpp>

namespace cel {

std::string_view name_of(Type type) {
  // In the order of Type.
  static constexpr auto names = std::to_array<std::string_view>(
      {"null_type", "bool", "int", "uint", "double", "string", "bytes", "list", "map",
       "google.protobuf.Timestamp", "google.protobuf.Duration", "optional_type",
       "kubernetes.Quantity", "kubernetes.Semver", "type", "error", "dyn"});
  return names.at(static_cast<std::size_t>(type));
}

Value Value::of_nanos(Nanos nanos, Type type) {
  const Nanos fraction = (nanos % billion + billion) % billion;
  return {type,
          {.integer = static_cast<std::int64_t>((nanos - fraction) / billion)},
          static_cast<std::size_t>(fraction)};
}

Value Value::of_json(const boost::json::value& json) {
  switch (json.kind()) {
    case boost::json::kind::bool_:
      return of_bool(json.get_bool());
    case boost::json::kind::int64:
      return of_int(json.get_int64());
    case boost::json::kind::uint64:
      return of_uint(json.get_uint64());
    case boost::json::kind::double_:
      return of_double(json.get_double());
    case boost::json::kind::string:
      return of_text(json.get_string());
    case boost::json::kind::array:
      return {Type::List, {.address = json.get_array().data()}, json.get_array().size(), true};
    case boost::json::kind::object:
      return {Type::Map, {.address = &json.get_object()}, json.get_object().size(), true};
    default:
      return {};
  }
}

double Value::real() const {
  if (is(Type::Int)) return static_cast<double>(integer());
  return is(Type::Uint) ? static_cast<double>(natural()) : data_.real;
}

Value Value::item(std::size_t index) const {
  if (!json_) return content()[is(Type::Map) ? 2 * index : index];
  if (is(Type::Map)) return of_text(json_object().begin()[index].key());
  return of_json(static_cast<const boost::json::value*>(data_.address)[index]);
}

Value Value::mapped(std::size_t index) const {
  return json_ ? of_json(json_object().begin()[index].value()) : content()[2 * index + 1];
}

}  // namespace cel
