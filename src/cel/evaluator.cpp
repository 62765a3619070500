#include "cel/evaluator.hpp"

#include <cmath>

#include "cel/compare.hpp"
#include "cel/library/library.hpp"

namespace cel {
namespace {

/// The value of a comprehension's variable, and those of the comprehensions around it.
struct Binding {
  Value value;
  const Binding* outer = nullptr;
};

/// Errors pass through; any other value of the wrong type becomes one.
Value mistyped(Value value, const char* cause) {
  return value.is(Type::Error) ? value : Value::error(cause);
}

Value not_a_bool(Value value) { return mistyped(value, "expected true or false"); }
Value not_an_optional(Value value) { return mistyped(value, "expected an optional value"); }

/// The running result of `&&`, `||`, `all` or `exists`. One term with the deciding value settles
/// it, whatever errors the others give.
class Junction {
 public:
  explicit Junction(bool deciding) : deciding_(deciding), result_(Value::of_bool(!deciding)) {}

  /// Whether the result is now settled.
  bool add(Value term) {
    if (term.is(Type::Bool) && term.boolean() == deciding_) {
      result_ = term;
      return true;
    }
    if (!term.is(Type::Bool) && !result_.is(Type::Error)) result_ = not_a_bool(term);
    return false;
  }

  Value result() const { return result_; }

 private:
  bool deciding_;
  Value result_;
};

class Evaluator {
 public:
  Evaluator(Context& context, const Binding* scope) : context_(context), scope_(scope) {}

  Value run(const Node& node) {
    context_.charge(1);
    Value value = dispatch(node);
    value.blame(node.range);
    return value;
  }

 private:
  Value dispatch(const Node& node) {
    switch (node.op) {
      case Op::Constant:
        return node.constant;
      case Op::Text:
        return Value::of_text(node.text, node.constant.type());
      case Op::Self:
        return Value::of_json(context_.self());
      case Op::Variable:
        return variable(node.text);
      case Op::Local:
        return local(node.depth);
      case Op::Index:
      case Op::Has:
        return index(node);
      case Op::List:
        return list(node);
      case Op::Map:
        return map(node);
      case Op::And:
      case Op::Or:
        return logical(node);
      case Op::Conditional:
        return conditional(node);
      case Op::Call:
        return call(node);
      case Op::HasValue:
      case Op::GetValue:
      case Op::OrOptional:
      case Op::OrValue:
      case Op::OptMap:
      case Op::OptFlatMap:
        return optional_method(node);
      default:
        return comprehension(node);
    }
  }

  Value run_with(Value variable, const Node& body) {
    const Binding binding{variable, scope_};
    return Evaluator(context_, &binding).run(body);
  }

  Value variable(std::string_view name) {
    const Value self = Value::of_json(context_.self());
    const auto found =
        self.is(Type::Map) ? find(context_, self, Value::of_text(name)) : std::nullopt;
    if (found) return *found;
    return name == "type" ? Value::of_type(Type::TypeName) : Value::error("no such field");
  }

  Value local(std::size_t depth) const {
    const Binding* binding = scope_;
    for (; depth > 0; --depth) binding = binding->outer;
    return binding->value;
  }

  /// Nothing if the key is missing. The errors name no type, because a projection keeps only a
  /// stand-in for a value that is neither a list nor a map.
  std::optional<Value> look_up(Value operand, Value key) {
    if (operand.is(Type::Map)) {
      if (key.is_number() || key.is(Type::String) || key.is(Type::Bool)) {
        return find(context_, operand, key);
      }
      return Value::error("a key must be a string, a number or a bool");
    }
    if (key.is(Type::String)) return Value::error("only a map has fields");
    if (!operand.is(Type::List)) return Value::error("only a list or a map can be indexed");
    if (!key.is_number() || std::trunc(key.real()) != key.real()) {
      return Value::error("an index must be a whole number");
    }
    if (key.real() < 0 || key.real() >= static_cast<double>(operand.size())) return std::nullopt;
    return operand.item(static_cast<std::size_t>(key.real()));
  }

  Value index(const Node& node) {
    Value operand = run(node.args[0]);
    if (operand.is(Type::Error)) return operand;
    const bool optional = node.optional || operand.is(Type::Optional);
    const Value absent = node.op == Op::Has ? Value::of_bool(false) : Value::of_optional(nullptr);
    if (operand.is(Type::Optional)) {
      if (operand.content() == nullptr) return absent;
      operand = *operand.content();
    }
    const Value key = run(node.args[1]);
    if (key.is(Type::Error)) return key;
    const std::optional<Value> found = look_up(operand, key);
    if (!found) {
      if (optional || node.op == Op::Has) return absent;
      return Value::error(operand.is(Type::Map) ? "no such field" : "index out of range");
    }
    if (found->is(Type::Error)) return *found;
    if (node.op == Op::Has) return Value::of_bool(true);
    return optional ? context_.some(*found) : *found;
  }

  /// An element of a list or map literal; nothing if it is to be left out.
  std::optional<Value> element(const Node& node) {
    const Value value = run(node);
    if (!node.omissible) return value;
    if (!value.is(Type::Optional)) return not_an_optional(value);
    return value.content() != nullptr ? std::optional(*value.content()) : std::nullopt;
  }

  Value list(const Node& node) {
    const std::span<Value> items = context_.allocate(node.args.size());
    std::size_t count = 0;
    for (const Node& arg : node.args) {
      const auto item = element(arg);
      if (item && item->is(Type::Error)) return *item;
      if (item) items[count++] = *item;
    }
    return Value::of_list(items.first(count));
  }

  Value map(const Node& node) {
    const std::span<Value> entries = context_.allocate(node.args.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < node.args.size(); i += 2) {
      const Value key = run(node.args[i]);
      if (!key.is(Type::String) && !key.is(Type::Int) && !key.is(Type::Uint) &&
          !key.is(Type::Bool)) {
        return mistyped(key, "a key must be a string, an integer or a bool");
      }
      const auto value = element(node.args[i + 1]);
      if (!value) continue;
      if (value->is(Type::Error)) return *value;
      if (find(context_, Value::of_map(entries.first(count)), key)) {
        return Value::error("a key is repeated");
      }
      entries[count++] = key;
      entries[count++] = *value;
    }
    return Value::of_map(entries.first(count));
  }

  Value logical(const Node& node) {
    Junction junction(node.op == Op::Or);
    for (const Node& term : node.args) {
      if (junction.add(run(term))) break;
    }
    return junction.result();
  }

  Value conditional(const Node& node) {
    const Value test = run(node.args[0]);
    return test.is(Type::Bool) ? run(node.args[test.boolean() ? 1 : 2]) : not_a_bool(test);
  }

  Value call(const Node& node) {
    if (node.overloads.empty()) return Value::error("no such function");
    std::array<Value, max_arguments> values;
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      values[i] = run(node.args[i]);
      if (values[i].is(Type::Error)) return values[i];
    }
    return invoke({context_, node, std::span(values).first(node.args.size())});
  }

  Value optional_method(const Node& node) {
    const Value optional = run(node.args[0]);
    if (!optional.is(Type::Optional)) return not_an_optional(optional);
    const Value* content = optional.content();
    switch (node.op) {
      case Op::HasValue:
        return Value::of_bool(content != nullptr);
      case Op::GetValue:
        return content != nullptr ? *content : Value::error("the optional has no value");
      case Op::OrValue:
        return content != nullptr ? *content : run(node.args[1]);
      case Op::OrOptional:
        return content != nullptr ? optional : as_optional(run(node.args[1]));
      default:
        if (content == nullptr) return optional;
        const Value result = run_with(*content, node.args[1]);
        if (node.op == Op::OptFlatMap) return as_optional(result);
        return result.is(Type::Error) ? result : context_.some(result);
    }
  }

  static Value as_optional(Value value) {
    return value.is(Type::Optional) ? value : not_an_optional(value);
  }

  Value comprehension(const Node& node) {
    const Value range = run(node.args[0]);
    // Such a body is written for a list, and the projection of a map in its place has lost its
    // keys. It would look empty, and `all` would be true.
    if (range.is(Type::Map) && range.is_json() && node.indexes_variable) {
      return Value::error("expected a list, not a map");
    }
    if (!range.is(Type::List) && !range.is(Type::Map)) {
      return mistyped(range, "expected a list or a map");
    }
    if (node.op == Op::All || node.op == Op::Exists) {
      Junction junction(node.op == Op::Exists);
      for (std::size_t i = 0; i < range.size(); ++i) {
        if (junction.add(run_with(range.item(i), node.args[1]))) break;
      }
      return junction.result();
    }
    const Value kept = collect(node, range);
    return node.op == Op::ExistsOne && kept.is(Type::List) ? Value::of_bool(kept.size() == 1)
                                                           : kept;
  }

  /// The items that pass the comprehension's filter, transformed if it is a `map`.
  Value collect(const Node& node, Value range) {
    const bool transforms = node.op == Op::Transform;
    const bool filters = !transforms || node.args.size() == 3;
    const std::span<Value> items = context_.allocate(range.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < range.size(); ++i) {
      Value item = range.item(i);
      if (filters) {
        const Value keep = run_with(item, node.args[1]);
        if (!keep.is(Type::Bool)) return not_a_bool(keep);
        if (!keep.boolean()) continue;
      }
      if (transforms) item = run_with(item, node.args.back());
      if (item.is(Type::Error)) return item;
      items[count++] = item;
    }
    return Value::of_list(items.first(count));
  }

  Context& context_;
  const Binding* scope_;
};

}  // namespace

Value evaluate(const Node& node, Context& context) { return Evaluator(context, nullptr).run(node); }

}  // namespace cel
