#include <algorithm>

#include "cel/compare.hpp"
#include "cel/library/library.hpp"
#include "k8s/api/condition_list.hpp"
#include "k8s/api/quantity.hpp"
#include "k8s/api/semver.hpp"

namespace cel {
namespace {

Value quantity_of(Nanos nanos) {
  constexpr Nanos bound = (Nanos{1} << 63) * billion;
  if (nanos < -bound || nanos >= bound) return Value::error("the quantity is out of range");
  return Value::of_nanos(nanos, Type::Quantity);
}

Value parse_quantity(const Call& call) {
  call.context.charge(50);
  const auto quantity = k8s::parse_quantity(call[0].text());
  if (!quantity) return Value::error("the string is no quantity");
  if (quantity->exponent > 19) return Value::error("the quantity is out of range");
  const auto places = static_cast<std::size_t>(std::max(quantity->exponent + 9, 0));
  Nanos nanos = 0;
  for (std::size_t at = 0; at < places; ++at) {
    nanos = nanos * 10 + (at < quantity->digits.size() ? quantity->digits[at] - '0' : 0);
  }
  // Kubernetes rounds away from zero.
  if (quantity->digits.size() > places) ++nanos;
  return quantity_of(quantity->negative ? -nanos : nanos);
}

/// An int's `nanos` is its value in billionths too.
template <int sign>
Value add_quantities(const Call& call) {
  return quantity_of(call[0].nanos() + sign * call[1].nanos());
}

Value quantity_sign(const Call& call) {
  return Value::of_int(static_cast<std::int64_t>(std::clamp<Nanos>(call[0].nanos(), -1, 1)));
}

Value quantity_is_integer(const Call& call) {
  return Value::of_bool(call[0].nanos() % billion == 0);
}

Value quantity_as_integer(const Call& call) {
  if (!quantity_is_integer(call).boolean()) return Value::error("the quantity is not whole");
  return Value::of_int(call[0].integer());
}

Value quantity_as_double(const Call& call) {
  return Value::of_double(static_cast<double>(static_cast<long double>(call[0].nanos()) / billion));
}

/// The version as semver.org spells it, without build metadata.
std::string canonical(const k8s::Version& version) {
  std::string text;
  for (const std::uint64_t number : version.numbers) {
    text.append(text.empty() ? "" : ".").append(std::to_string(number));
  }
  for (const std::string& part : version.prerelease) {
    text.append(&part == version.prerelease.data() ? "-" : ".").append(part);
  }
  return text;
}

/// A second argument that is true allows a leading `v`, leading zeros and missing parts.
Value parse_semver(const Call& call) {
  call.context.charge(50 + call[0].size());
  const bool lenient = call.args.size() > 1 && call[1].boolean();
  std::string text(call[0].text());
  if (lenient && text.find_first_not_of("v0123456789") == text.npos) text += ".0";
  const auto version = k8s::parse_version(text);
  if (!version || (!lenient && canonical(*version) != text.substr(0, text.find('+')))) {
    return Value::error("the string is no semantic version");
  }
  const Value kept = call.context.keep(canonical(*version), Type::Semver);
  return kept.size() <= k8s::max_version_bytes ? kept : Value::error("the version is too long");
}

template <std::size_t index>
Value version_number(const Call& call) {
  call.context.charge(20 + call[0].size());
  const std::uint64_t number = k8s::parse_version(call[0].text()).value().numbers[index];
  return number >> 63U == 0 ? Value::of_int(static_cast<std::int64_t>(number))
                            : Value::error("integer overflow");
}

template <Value (*parse)(const Call&)>
Value parses(const Call& call) {
  return Value::of_bool(!parse(call).is(Type::Error));
}

Value compare_to(const Call& call) {
  const std::partial_ordering ordering = order(call.context, call[0], call[1]);
  return Value::of_int(ordering < 0 ? -1 : ordering > 0 ? 1 : 0);
}

template <int wanted>
Value compares_as(const Call& call) {
  return Value::of_bool(compare_to(call).integer() == wanted);
}

/// An entry that is stale or contradicted is Unknown: it is no evidence, for or against.
Value condition(const Call& call) {
  const boost::json::value& self = call.context.self();
  const boost::json::array& list = k8s::array_at(self, {"status", "conditions"});
  call.context.charge(list.size() * (4 + call[0].size() / 8));
  const k8s::FoundCondition found = k8s::find_condition(list, call[0].text());
  const std::span<Value> entries = call.context.allocate(6);
  std::ranges::fill(entries, Value::of_text(""));
  entries[0] = Value::of_text("status");
  entries[2] = Value::of_text("reason");
  entries[4] = Value::of_text("message");
  if (found.entry == nullptr) return Value::of_map(entries);

  const auto observed = k8s::generation_in(k8s::value_at(*found.entry, {"observedGeneration"}));
  const auto latest = k8s::generation_in(k8s::value_at(self, {"metadata", "generation"}));
  entries[1] = Value::of_text("Unknown");
  if (found.contradicted || (observed && observed < latest)) return Value::of_map(entries);
  for (const std::string_view status : {"True", "False"}) {
    if (!k8s::equal_ignoring_case(k8s::condition_status(*found.entry), status)) continue;
    entries[1] = Value::of_text(status);
  }
  entries[3] = Value::of_text(k8s::string_at(*found.entry, {"reason"}));
  entries[5] = Value::of_text(k8s::string_at(*found.entry, {"message"}));
  return Value::of_map(entries);
}

}  // namespace

Overloads kubernetes_functions() {
  using enum Type;
  Overloads all{
      {"quantity", {String}, parse_quantity},
      {"isQuantity", {String}, parses<parse_quantity>},
      {"sign", {Quantity}, quantity_sign},
      {".sign", {Quantity}, quantity_sign},
      {".isInteger", {Quantity}, quantity_is_integer},
      {".asInteger", {Quantity}, quantity_as_integer},
      {".asApproximateFloat", {Quantity}, quantity_as_double},
      {".add", {Quantity, Quantity}, add_quantities<1>},
      {".add", {Quantity, Int}, add_quantities<1>},
      {".sub", {Quantity, Quantity}, add_quantities<-1>},
      {".sub", {Quantity, Int}, add_quantities<-1>},
      {"semver", {String}, parse_semver},
      {"semver", {String, Bool}, parse_semver},
      {"isSemver", {String}, parses<parse_semver>},
      {"isSemver", {String, Bool}, parses<parse_semver>},
      {".major", {Semver}, version_number<0>},
      {".minor", {Semver}, version_number<1>},
      {".patch", {Semver}, version_number<2>},
      {"condition", {String}, condition},
  };
  for (const Type type : {Quantity, Semver}) {
    all.push_back({".compareTo", {type, type}, compare_to});
    all.push_back({".isLessThan", {type, type}, compares_as<-1>});
    all.push_back({".isGreaterThan", {type, type}, compares_as<1>});
  }
  return all;
}

}  // namespace cel
