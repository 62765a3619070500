#include "cel/syntax/parser.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "cel/limits.hpp"

namespace cel {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Spellings words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_keyword(std::string_view word) { return is_among(word, {"true", "false", "null", "in"}); }

bool is_reserved(std::string_view word) {
  return is_keyword(word) || is_among(word, {"as", "break", "const", "continue", "else", "for",
                                             "function", "if", "import", "let", "loop", "package",
                                             "namespace", "return", "var", "void", "while"});
}

std::optional<Type> type_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(Type::TypeName); ++i) {
    if (name_of(static_cast<Type>(i)) == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::optional<Op> comprehension_named(std::string_view name) {
  if (name == "all") return Op::All;
  if (name == "exists") return Op::Exists;
  if (name == "exists_one") return Op::ExistsOne;
  if (name == "filter") return Op::Filter;
  if (name == "map") return Op::Transform;
  if (name == "optMap") return Op::OptMap;
  if (name == "optFlatMap") return Op::OptFlatMap;
  return std::nullopt;
}

/// The methods of optionals have nodes of their own, because they pass a value on unread.
Op method_named(std::string_view name, std::size_t arguments) {
  if (arguments == 0 && name == "hasValue") return Op::HasValue;
  if (arguments == 0 && name == "value") return Op::GetValue;
  if (arguments == 1 && name == "or") return Op::OrOptional;
  if (arguments == 1 && name == "orValue") return Op::OrValue;
  return Op::Call;
}

/// `a.b.c` if the node is just that; otherwise empty.
std::string dotted_name(const Node& node) {
  if (node.op == Op::Variable) return node.text;
  if (node.op != Op::Index || !node.dotted || node.optional) return {};
  const std::string outer = dotted_name(node.args[0]);
  return outer.empty() ? outer : outer + "." + node.args[1].text;
}

Value number_in(const Token& token, bool negative) {
  const SyntaxError too_large{token.range.begin, "the number is out of range"};
  std::string_view digits = token.text;
  if (token.kind == Token::Kind::Double) {
    // from_chars would also refuse a number that is too small, which must round to 0.
    const double real = std::strtod(token.text.c_str(), nullptr);
    if (std::isinf(real)) throw too_large;
    return Value::of_double(negative ? -real : real);
  }
  const bool hex = digits.starts_with("0x");
  if (hex) digits.remove_prefix(2);
  std::uint64_t size = 0;
  if (std::from_chars(digits.begin(), digits.end(), size, hex ? 16 : 10).ec != std::errc()) {
    throw too_large;
  }
  if (token.kind == Token::Kind::Uint) return Value::of_uint(size);
  if (size > std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0)) {
    throw too_large;
  }
  return Value::of_int(static_cast<std::int64_t>(negative ? 0 - size : size));
}

/// Recursive descent, with a function for each level of precedence.
class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Node whole() {
    Node root = expression();
    if (peek().kind != Kind::End) throw unexpected("an operator");
    return root;
  }

 private:
  using Kind = Token::Kind;

  /// A comprehension's variable.
  struct Scope {
    std::string name;
    bool indexed = false;
  };

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }

  bool sees(Spellings symbols) const {
    return (peek().kind == Kind::Symbol || peek().kind == Kind::Name) &&
           is_among(peek().text, symbols);
  }

  bool take(std::string_view symbol) {
    if (!sees({symbol})) return false;
    ++at_;
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) throw unexpected(std::string(symbol));
  }

  SyntaxError unexpected(const std::string& wanted) const {
    return {peek().range.begin,
            "expected " + wanted + (peek().kind == Kind::End ? ", but the expression ends" : "")};
  }

  SyntaxError too_deep() const {
    return {peek().range.begin, fmt::format("it nests deeper than the limit of {}", max_depth)};
  }

  /// Completes a node that began at `begin` and ends with the token just taken.
  Node finish(Node node, std::uint16_t begin) const {
    node.range = {begin, tokens_[at_ - 1].range.end};
    for (const Node& arg : node.args) {
      node.height = std::max(node.height, static_cast<std::uint8_t>(arg.height + 1));
    }
    if (node.height > max_depth) throw too_deep();
    return node;
  }

  /// A node whose first argument is `first`.
  static Node around(Node first, Op op, std::string text = {}) {
    Node node{.op = op, .text = std::move(text)};
    node.args.push_back(std::move(first));
    return node;
  }

  Node expression() {
    if (++nesting_ > max_depth) throw too_deep();
    const std::uint16_t begin = peek().range.begin;
    Node node = logical(Op::Or);
    if (take("?")) {
      node = around(std::move(node), Op::Conditional);
      node.args.push_back(logical(Op::Or));
      expect(":");
      node.args.push_back(expression());
      node = finish(std::move(node), begin);
    }
    --nesting_;
    return node;
  }

  Node logical(Op op) {
    const std::uint16_t begin = peek().range.begin;
    Node node{.op = op};
    do {
      node.args.push_back(op == Op::Or ? logical(Op::And) : binary(0));
    } while (take(op == Op::Or ? "||" : "&&"));
    return node.args.size() == 1 ? std::move(node.args[0]) : finish(std::move(node), begin);
  }

  bool sees_operator(int level) const {
    if (level == 0) return sees({"==", "!=", "<", "<=", ">", ">=", "in"});
    return level == 1 ? sees({"+", "-"}) : sees({"*", "/", "%"});
  }

  Node binary(int level) {
    if (level == 3) return unary();
    const std::uint16_t begin = peek().range.begin;
    Node node = binary(level + 1);
    while (sees_operator(level)) {
      node = around(std::move(node), Op::Call, tokens_[at_++].text);
      node.args.push_back(binary(level + 1));
      node = finish(std::move(node), begin);
    }
    return node;
  }

  /// The sign is part of a number, or the least int could not be written.
  bool sees_negative_number() const {
    return sees({"-"}) && (peek(1).kind == Kind::Int || peek(1).kind == Kind::Double);
  }

  Node unary() {
    const std::size_t first = at_;
    while (sees({"!", "-"}) && !sees_negative_number()) ++at_;
    std::size_t sign = at_;
    Node node = member();
    while (sign-- > first) {
      node =
          finish(around(std::move(node), Op::Call, tokens_[sign].text), tokens_[sign].range.begin);
    }
    return node;
  }

  Node member() {
    const std::uint16_t begin = peek().range.begin;
    Node node = primary();
    for (;;) {
      if (take(".")) {
        node = after_dot(std::move(node));
      } else if (take("[")) {
        node = index_of(std::move(node));
        node.args.push_back(expression());
        expect("]");
      } else if (sees({"{"})) {
        throw SyntaxError{peek().range.begin, "protobuf messages are not supported"};
      } else {
        return node;
      }
      node = finish(std::move(node), begin);
    }
  }

  Node index_of(Node operand) {
    if (operand.op == Op::Local) scopes_[scopes_.size() - 1 - operand.depth].indexed = true;
    Node node = around(std::move(operand), Op::Index);
    node.optional = take("?");
    return node;
  }

  Node after_dot(Node operand) {
    if (peek().kind == Kind::Name && peek(1).kind == Kind::Symbol && peek(1).text == "(") {
      return method(std::move(operand));
    }
    Node node = index_of(std::move(operand));
    node.dotted = true;
    if (peek().kind != Kind::QuotedName && (peek().kind != Kind::Name || is_keyword(peek().text))) {
      throw unexpected("a field's name");
    }
    node.args.push_back(text_literal(Type::String));
    const auto type = type_named(dotted_name(node));
    return type ? Node{.constant = Value::of_type(*type)} : std::move(node);
  }

  Node method(Node receiver) {
    const std::string& name = peek().text;
    at_ += 2;
    if (receiver.op == Op::Variable &&
        is_among(receiver.text, {"optional", "strings", "sets", "base64"})) {
      return with_arguments({.op = Op::Call, .text = receiver.text + "." + name});
    }
    if (const auto op = comprehension_named(name)) {
      return comprehension(around(std::move(receiver), *op));
    }
    Node node = with_arguments(around(std::move(receiver), Op::Call, name));
    node.method = true;
    node.op = method_named(name, node.args.size() - 1);
    return node;
  }

  Node with_arguments(Node call) {
    if (take(")")) return call;
    do {
      call.args.push_back(expression());
    } while (take(","));
    expect(")");
    return call;
  }

  Node comprehension(Node node) {
    if (peek().kind != Kind::Name || is_reserved(peek().text)) {
      throw unexpected("a name for the variable");
    }
    scopes_.push_back({tokens_[at_++].text});
    expect(",");
    node.args.push_back(expression());
    if (node.op == Op::Transform && take(",")) node.args.push_back(expression());
    expect(")");
    node.indexes_variable = scopes_.back().indexed;
    scopes_.pop_back();
    return node;
  }

  Node text_literal(Type type) {
    const Token& token = tokens_[at_++];
    return {.op = Op::Text,
            .range = token.range,
            .constant = Value::of_text({}, type),
            .text = token.text};
  }

  Node primary() {
    const std::uint16_t begin = peek().range.begin;
    if (take("(")) {
      Node inner = expression();
      expect(")");
      return inner;
    }
    if (take("[")) return finish(collection(Op::List, "]"), begin);
    if (take("{")) return finish(collection(Op::Map, "}"), begin);
    const bool negative = sees_negative_number() && take("-");
    switch (peek().kind) {
      case Kind::Int:
      case Kind::Uint:
      case Kind::Double:
        return finish({.constant = number_in(tokens_[at_++], negative)}, begin);
      case Kind::String:
        return text_literal(Type::String);
      case Kind::Bytes:
        return text_literal(Type::Bytes);
      default:
        return finish(named(), begin);
    }
  }

  Node collection(Op op, std::string_view close) {
    Node node{.op = op};
    while (!sees({close})) {
      const bool omissible = take("?");
      if (op == Op::Map) {
        node.args.push_back(expression());
        expect(":");
      }
      node.args.push_back(expression());
      node.args.back().omissible = omissible;
      if (!take(",")) break;
    }
    expect(close);
    return node;
  }

  Node named() {
    if (take("true")) return {.constant = Value::of_bool(true)};
    if (take("false")) return {.constant = Value::of_bool(false)};
    if (take("null")) return {};
    // A leading dot skips the comprehensions' variables.
    const bool global = take(".");
    if (peek().kind != Kind::Name) throw unexpected("a value");
    const Token& name = tokens_[at_++];
    if (is_reserved(name.text)) throw SyntaxError{name.range.begin, name.text + " is reserved"};
    if (take("(")) {
      Node call = with_arguments({.op = Op::Call, .text = name.text});
      return name.text == "has" ? presence_test(std::move(call), name.range) : std::move(call);
    }
    for (std::size_t depth = 0; !global && depth < scopes_.size(); ++depth) {
      if (scopes_[scopes_.size() - 1 - depth].name != name.text) continue;
      return {.op = Op::Local, .depth = static_cast<std::uint8_t>(depth)};
    }
    if (name.text == "self") return {.op = Op::Self};
    // Secrets and Events have a field named `type`, so only the evaluator can tell which is meant.
    const auto type = name.text == "type" ? std::nullopt : type_named(name.text);
    if (type) return {.constant = Value::of_type(*type)};
    return {.op = Op::Variable, .text = name.text};
  }

  static Node presence_test(Node call, Range range) {
    if (call.args.size() != 1 || !call.args[0].dotted || call.args[0].optional) {
      throw SyntaxError{range.begin, "has() takes one field, as in has(self.status)"};
    }
    return {.op = Op::Has, .args = std::move(call.args[0].args)};
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t nesting_ = 0;
  std::vector<Scope> scopes_;
};

}  // namespace

Node parse(std::string_view source) { return Parser(source).whole(); }

}  // namespace cel
