#include "cel/compare.hpp"

#include <boost/json/value.hpp>

#include "k8s/api/semver.hpp"

namespace cel {
namespace {

std::partial_ordering order_numbers(Value left, Value right) {
  if (left.is(Type::Double) || right.is(Type::Double)) return left.real() <=> right.real();
  const auto widen = [](Value number) {
    return number.is(Type::Int) ? Nanos{number.integer()} : Nanos{number.natural()};
  };
  return widen(left) <=> widen(right);
}

bool equal_collections(Context& context, Value left, Value right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const bool list = left.is(Type::List);
    const auto other = list ? right.item(i) : find(context, right, left.item(i));
    if (!other || !equal(context, list ? left.item(i) : left.mapped(i), *other)) return false;
  }
  return true;
}

}  // namespace

bool equal(Context& context, Value left, Value right) {
  context.charge(1);
  if (left.type() != right.type()) return order(context, left, right) == 0;
  switch (left.type()) {
    case Type::Null:
      return true;
    case Type::TypeName:
      return left.named_type() == right.named_type();
    case Type::List:
    case Type::Map:
      return equal_collections(context, left, right);
    case Type::Optional:
      if (left.content() == nullptr || right.content() == nullptr) {
        return left.content() == right.content();
      }
      return equal(context, *left.content(), *right.content());
    default:
      return order(context, left, right) == 0;
  }
}

std::partial_ordering order(Context& context, Value left, Value right) {
  if (left.is_number() && right.is_number()) return order_numbers(left, right);
  if (left.type() != right.type()) return std::partial_ordering::unordered;
  switch (left.type()) {
    case Type::Bool:
      return left.boolean() <=> right.boolean();
    case Type::String:
    case Type::Bytes:
      context.charge_bytes(std::min(left.size(), right.size()));
      return left.text() <=> right.text();
    case Type::Timestamp:
    case Type::Duration:
    case Type::Quantity:
      return left.nanos() <=> right.nanos();
    case Type::Semver:
      context.charge(20 + left.size() + right.size());
      return k8s::parse_version(left.text()) <=> k8s::parse_version(right.text());
    default:
      return std::partial_ordering::unordered;
  }
}

std::optional<Value> find(Context& context, Value map, Value key) {
  if (map.is_json()) {
    if (!key.is(Type::String)) return std::nullopt;
    context.charge_bytes(key.size());
    const boost::json::value* found = map.json_object().if_contains(key.text());
    return found != nullptr ? std::optional(Value::of_json(*found)) : std::nullopt;
  }
  for (std::size_t i = 0; i < map.size(); ++i) {
    if (equal(context, map.item(i), key)) return map.mapped(i);
  }
  return std::nullopt;
}

bool contains(Context& context, Value collection, Value item) {
  if (collection.is(Type::Map)) return find(context, collection, item).has_value();
  for (std::size_t i = 0; i < collection.size(); ++i) {
    if (equal(context, collection.item(i), item)) return true;
  }
  return false;
}

}  // namespace cel
