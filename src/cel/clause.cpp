#include "cel/clause.hpp"

#include <optional>

#include "cel/evaluator.hpp"
#include "cel/fields.hpp"

namespace cel {
namespace {

constexpr std::size_t max_readings = 6;

bool is_literal(const Node& node) {
  if (node.op == Op::List || node.op == Op::Map) return std::ranges::all_of(node.args, is_literal);
  return node.op == Op::Constant || node.op == Op::Text;
}

/// The part of `node` that alone gives it `value`, if there is one. A `!` flips `value`.
const Node* deciding_part(const Node& node, bool& value, Context& context) {
  const auto gives = [&](const Node& part, bool wanted) {
    const Value result = evaluate(part, context);
    return result.is(Type::Bool) && result.boolean() == wanted;
  };
  if (node.calls("!")) {
    value = !value;
    return node.args.data();
  }
  if (node.op == Op::Conditional) {
    const bool test = gives(node.args[0], true);
    const Node& branch = node.args[test ? 1 : 2];
    if (!is_literal(branch)) return &branch;
    value = test;
    return node.args.data();
  }
  if (node.op != (value ? Op::Or : Op::And)) return nullptr;
  const auto term = std::ranges::find_if(node.args, [&](auto& arg) { return gives(arg, value); });
  return term != node.args.end() ? &*term : nullptr;
}

Reading member_of(Reading outer, std::string_view key) {
  const bool word = !key.empty() && std::ranges::all_of(key, [](char byte) {
    return byte == '_' || std::isalnum(static_cast<unsigned char>(byte)) != 0;
  });
  outer.name.append(!word ? "['" : outer.name.empty() ? "" : ".").append(key);
  if (!word) outer.name += "']";
  outer.pointer = member_pointer(std::move(outer.pointer), key);
  const auto* members = outer.value != nullptr ? outer.value->if_object() : nullptr;
  outer.value = members != nullptr ? members->if_contains(key) : nullptr;
  return outer;
}

Reading element_of(Reading outer, std::int64_t index) {
  outer.name += "[" + std::to_string(index) + "]";
  outer.pointer += "/~*";
  const auto* items = outer.value != nullptr ? outer.value->if_array() : nullptr;
  outer.value = items != nullptr ? items->if_contains(static_cast<std::size_t>(index)) : nullptr;
  return outer;
}

/// The field that `node` is, if it is just a field, perhaps with a constant for its absence.
std::optional<Reading> reading_in(const Node& node, const boost::json::value& self) {
  if (node.op == Op::Self) return Reading{.value = &self};
  if (node.op == Op::Variable) return member_of({.value = &self}, node.text);
  if (node.calls("condition") && node.args.size() == 1 && node.args[0].is_string()) {
    return Reading{.name = "condition('" + node.args[0].text + "')",
                   .condition = node.args[0].text};
  }
  const bool indexes = node.op == Op::Index || node.op == Op::Has;
  if ((!indexes && node.op != Op::OrValue) || !is_literal(node.args[1])) return std::nullopt;
  std::optional<Reading> outer = reading_in(node.args[0], self);
  if (!outer || !indexes) return outer;
  const Node& key = node.args[1];
  if (key.is_string()) return member_of(std::move(*outer), key.text);
  if (key.constant.is(Type::Int)) return element_of(std::move(*outer), key.constant.integer());
  return std::nullopt;
}

/// Writes a clause's text and notes its readings.
class ClauseWriter {
 public:
  ClauseWriter(std::string_view source, const boost::json::value& self, Clause& clause)
      : source_(source), self_(self), clause_(clause) {}

  void write(const Node& node) {
    at_ = node.range.begin;
    visit(node);
    copy_until(node.range.end);
  }

 private:
  void copy_until(std::size_t end) {
    for (; at_ < end; ++at_) {
      const bool blank = std::isspace(static_cast<unsigned char>(source_[at_])) != 0;
      if (!blank || !clause_.text.ends_with(' ')) clause_.text += blank ? ' ' : source_[at_];
    }
  }

  void visit(const Node& node) {
    std::optional<Reading> reading = reading_in(node, self_);
    if (!reading || reading->name.empty()) {
      for (const Node& arg : node.args) visit(arg);
      return;
    }
    copy_until(node.range.begin);
    clause_.text += node.op == Op::Has ? "has(" + reading->name + ")" : reading->name;
    at_ = node.range.end;
    const auto is_same = [&](const Reading& other) {
      return other.condition.empty() ? other.name == reading->name
                                     : other.condition == reading->condition;
    };
    if (clause_.readings.size() < max_readings && std::ranges::none_of(clause_.readings, is_same)) {
      clause_.readings.push_back(std::move(*reading));
    }
  }

  std::string_view source_;
  const boost::json::value& self_;
  Clause& clause_;
  std::size_t at_ = 0;
};

}  // namespace

Clause deciding_clause(const Program& program, const boost::json::value& self, bool result,
                       Budget left) {
  Clause clause{.value = result};
  const Node* node = &program.root();
  Budget budget{left.left / 32};
  Context context(self, budget);
  try {
    while (const Node* part = deciding_part(*node, clause.value, context)) node = part;
  } catch (const OverBudget&) {
    // The part reached so far is right, only larger than it might be.
    clause.plain = false;
  }
  ClauseWriter(program.text(), self, clause).write(*node);

  const bool compares = node->op == Op::Call && node->args.size() == 2 &&
                        is_literal(node->args[1]) && reading_in(node->args[0], self);
  clause.plain = clause.readings.size() == 1 && (compares || reading_in(*node, self));
  clause.equates = clause.value ? node->calls("==") || node->calls("in") : node->calls("!=");
  if (compares && (node->calls("==") || node->calls("in"))) {
    Clause constant;
    ClauseWriter(program.text(), self, constant).write(node->args[1]);
    clause.wanted = std::move(constant.text);
  }
  return clause;
}

}  // namespace cel
