#include "cel/compare.hpp"
#include "cel/library/library.hpp"

namespace cel {
namespace {

Value collection_size(const Call& call) {
  return Value::of_int(static_cast<std::int64_t>(call[0].size()));
}

/// Whether some item of `items` is in `list`, or with `wanted` false, is not.
bool any_is_in(Context& context, Value items, Value list, bool wanted) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    context.charge(1);
    if (contains(context, list, items.item(i)) == wanted) return true;
  }
  return false;
}

Value sets_contains(const Call& call) {
  return Value::of_bool(!any_is_in(call.context, call[1], call[0], false));
}

Value sets_equivalent(const Call& call) {
  return Value::of_bool(sets_contains(call).boolean() &&
                        !any_is_in(call.context, call[0], call[1], false));
}

Value sets_intersects(const Call& call) {
  return Value::of_bool(any_is_in(call.context, call[0], call[1], true));
}

bool is_zero(Value value) {
  switch (value.type()) {
    case Type::Null:
      return true;
    case Type::Bool:
      return !value.boolean();
    case Type::String:
    case Type::Bytes:
    case Type::List:
    case Type::Map:
      return value.size() == 0;
    case Type::Duration:
      return value.nanos() == 0;
    case Type::Timestamp:
      return value.nanos() == first_timestamp;
    default:
      return value.is_number() && value.real() == 0;
  }
}

Value optional_of_non_zero(const Call& call) {
  return is_zero(call[0]) ? Value::of_optional(nullptr) : call.context.some(call[0]);
}

template <bool last>
Value list_end(const Call& call) {
  if (call[0].size() == 0) return Value::of_optional(nullptr);
  return call.context.some(call[0].item(last ? call[0].size() - 1 : 0));
}

Value unwrap_optionals(const Call& call) {
  const std::span<Value> items = call.context.allocate(call[0].size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Value item = call[0].item(i);
    if (!item.is(Type::Optional)) return Value::error("expected a list of optional values");
    if (item.content() != nullptr) items[count++] = *item.content();
  }
  return Value::of_list(items.first(count));
}

}  // namespace

Overloads collection_functions() {
  using enum Type;
  Overloads all{
      {"sets.contains", {List, List}, sets_contains},
      {"sets.equivalent", {List, List}, sets_equivalent},
      {"sets.intersects", {List, List}, sets_intersects},
      {"optional.none", {}, [](const Call&) { return Value::of_optional(nullptr); }},
      {"optional.of", {Any}, [](const Call& call) { return call.context.some(call[0]); }},
      {"optional.ofNonZeroValue", {Any}, optional_of_non_zero},
      {"optional.unwrap", {List}, unwrap_optionals},
      {".unwrapOpt", {List}, unwrap_optionals},
      {".first", {List}, list_end<false>},
      {".last", {List}, list_end<true>},
  };
  for (const Type type : {Bytes, List, Map}) {
    all.push_back({"size", {type}, collection_size});
    all.push_back({".size", {type}, collection_size});
  }
  return all;
}

}  // namespace cel
