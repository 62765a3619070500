#include "targets/judge/json_pointer.hpp"

#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "k8s/api/pointer.hpp"
#include "targets/judge/compare.hpp"
#include "targets/judge/disclosure.hpp"
#include "targets/judge/verdict.hpp"

namespace targets::judging {
namespace {

namespace json = boost::json;
using Operator = JsonPointer::Operator;

/// A field that a validator points at.
struct Pointed {
  std::string_view pointer;
  const json::value& value;
  Visibility visibility;
};

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", abbreviate(text)); }

std::string show_value(const json::value& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  if (value.is_string()) return in_quotes(value.get_string());
  return value.is_double() ? fmt::format("{}", value.get_double()) : json::serialize(value);
}

/// The words for an operator: what it wants of its operand, and what it needs of the field.
struct OperatorWords {
  std::string_view relation;
  std::string_view unfit = "the types differ";
};

OperatorWords words_for(Operator op) {
  switch (op) {
    case Operator::NotEquals:
      return {"anything but "};
    case Operator::In:
      return {"one of "};
    case Operator::NotIn:
      return {"none of "};
    case Operator::GreaterOrEqual:
      return {"at least ", "both must be numbers or quantities"};
    case Operator::LessOrEqual:
      return {"at most ", "both must be numbers or quantities"};
    case Operator::Matches:
      return {"a match for ", "the field must be a string"};
    case Operator::VersionAtLeast:
      return {"at least version ", "both must be semantic versions"};
    default:
      return {""};
  }
}

std::string show_operand(const JsonPointer& validator, const Pointed& field, const Pointed* other) {
  if (other != nullptr) {
    const bool shown = other->visibility == Visibility::Shown && !other->value.is_null();
    return "the value of " + abbreviate(other->pointer) +
           (shown ? in_parentheses(show_value(other->value)) : "");
  }
  // Quoting the expected value could reveal the Secret's content.
  if (field.visibility == Visibility::SecretContent) return "what the validator gives";
  std::string list;
  for (const std::string& value : validator.values) {
    if (list.size() > 100) return list + ", ...";
    list.append(list.empty() ? "" : ", ").append(in_quotes(value));
  }
  return list;
}

std::string expectation(const JsonPointer& validator, const Pointed& field, const Pointed* other) {
  return fmt::format("expected {}{}", words_for(validator.op).relation,
                     show_operand(validator, field, other));
}

/// A verdict that reveals neither the values nor whether they could be compared.
Verdict withhold(const JsonPointer& validator, Pointed field, const Pointed* other) {
  const bool secret = field.visibility == Visibility::SecretContent ||
                      (other != nullptr && other->visibility == Visibility::SecretContent);
  const Pointed hidden{other != nullptr ? other->pointer : "", field.value,
                       Visibility::OutsideStatus};
  return not_yet(fmt::format(
      "{} does not pass, {} ({})", abbreviate(field.pointer),
      expectation(validator, field, other != nullptr ? &hidden : nullptr),
      secret ? "a Secret's content is never shown" : "values outside /status are not shown"));
}

Verdict explain_mismatch(const JsonPointer& validator, const Pointed& field, const Pointed* other,
                         bool comparable) {
  const bool other_hidden = other != nullptr && other->visibility != Visibility::Shown;
  // A failed NotEquals means that the two are equal, so either would give the other away.
  const bool gives_away = validator.op == Operator::NotEquals || validator.op == Operator::NotIn;
  if (field.visibility != Visibility::Shown || (other_hidden && gives_away)) {
    return withhold(validator, field, other);
  }
  const std::string_view unfit = comparable || other_hidden ? "" : words_for(validator.op).unfit;
  return not_yet(fmt::format("{} is {}, {}{}{}", abbreviate(field.pointer), show_value(field.value),
                             expectation(validator, field, other),
                             unfit.empty() ? "" : "; cannot compare: ", unfit));
}

/// Whether the field passes against `value` or `values`; nothing if it cannot be compared.
std::optional<bool> compare_with_values(const JsonPointer& validator, const json::value& field,
                                        Steps& steps) {
  const bool needs_all = validator.op == Operator::NotIn;
  std::optional<bool> result;
  for (const std::string& value : validator.values) {
    const auto one = compare(validator, field, json::value(std::string_view(value)), steps);
    if (needs_all ? one != true : one == true) return one;
    if (one) result = one;
  }
  return result;
}

/// The steps that it takes to compare a value with another field.
std::size_t steps_to_compare(const json::value& value) {
  std::size_t steps = 2 + (value.is_string() ? value.get_string().size() / 32 : 0);
  if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) steps += steps_to_compare(item);
  } else if (const json::object* members = value.if_object()) {
    for (const auto& member : *members) steps += 2 + steps_to_compare(member.value());
  }
  return steps;
}

Verdict judge_comparison(const JsonPointer& validator, const Pointed& field, const Pointed* other,
                         Steps& steps) {
  if (field.pointer.empty() || (other != nullptr && other->pointer.empty())) {
    return not_yet("the whole object cannot be compared: point at one of its fields");
  }
  if (field.value.is_null()) {
    return not_yet(fmt::format("{} is missing, {}", abbreviate(field.pointer),
                               expectation(validator, field, other)));
  }
  if (other != nullptr && other->value.is_null()) {
    return not_yet(fmt::format("{} is missing, so {} cannot be compared with it",
                               abbreviate(other->pointer), abbreviate(field.pointer)));
  }
  std::optional<bool> holds;
  if (other == nullptr) {
    holds = compare_with_values(validator, field.value, steps);
  } else if (steps.spend(steps_to_compare(field.value))) {
    holds = compare(validator, field.value, other->value, steps);
  }
  if (steps.left < 0) {
    return unknown(fmt::format(
        "testing {} takes the target past the limit of {} steps for one object; use a simpler "
        "pattern, fewer validators or a smaller field",
        abbreviate(field.pointer), Steps::limit));
  }
  return holds == true ? passes() : explain_mismatch(validator, field, other, holds.has_value());
}

bool tests_presence(const JsonPointer& validator) {
  return validator.op == Operator::Exists || validator.op == Operator::DoesNotExist;
}

}  // namespace

Verdict judge_pointer(const JsonPointer& validator, const k8s::Kind& kind,
                      const json::value& object, Disclosure disclosure, Steps& steps) {
  const auto tokens = k8s::parse_pointer(validator.pointer);
  const auto other_tokens = k8s::parse_pointer(validator.value_from.value_or(""));
  if (!tokens || !other_tokens) return not_yet("the validator's pointer is not a JSON pointer");

  const Pointed field{validator.pointer, k8s::resolve_pointer(object, *tokens),
                      visibility_of(validator.pointer, kind, disclosure)};
  if (tests_presence(validator)) {
    const bool present = !field.value.is_null();
    if (present == (validator.op == Operator::Exists)) return passes();
    return not_yet(abbreviate(field.pointer) + (present ? " exists, expected it to be absent"
                                                        : " is missing, expected it to exist"));
  }
  if (!validator.value_from) return judge_comparison(validator, field, nullptr, steps);
  const Pointed other{*validator.value_from, k8s::resolve_pointer(object, *other_tokens),
                      visibility_of(*validator.value_from, kind, disclosure)};
  return judge_comparison(validator, field, &other, steps);
}

void add_pointer_fields(k8s::Fields& fields, const JsonPointer& validator) {
  if (validator.pointer.empty()) return;
  if (tests_presence(validator)) {
    fields.push_back(validator.pointer + "/~?");
  } else if (validator.value_from != "") {
    fields.push_back(validator.pointer);
    if (validator.value_from) fields.push_back(*validator.value_from);
  }
}

}  // namespace targets::judging
