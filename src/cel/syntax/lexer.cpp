#include "cel/syntax/lexer.hpp"

#include <charconv>

#include "cel/utf8.hpp"

namespace cel {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
constexpr std::string_view name_bytes =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    skip_blanks();
    const std::size_t begin = at_;
    Token token = read();
    token.range = {static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(at_)};
    return token;
  }

 private:
  using Kind = Token::Kind;

  std::string_view rest() const { return source_.substr(at_); }

  /// Whether the byte `ahead` of here is one of `bytes`.
  bool sees(std::string_view bytes, std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() && bytes.find(source_[at_ + ahead]) != bytes.npos;
  }

  bool take(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  void skip(std::string_view bytes) {
    while (sees(bytes)) ++at_;
  }

  std::string since(std::size_t begin) const {
    return std::string(source_.substr(begin, at_ - begin));
  }

  void skip_blanks() {
    for (skip(" \t\r\n\f"); take("//"); skip(" \t\r\n\f")) {
      at_ = std::min(source_.find('\n', at_), source_.size());
    }
  }

  Token read() {
    const std::size_t begin = at_;
    if (rest().empty()) return {};
    if (sees(decimal_digits) || (sees(".") && sees(decimal_digits, 1))) return read_number();
    const std::size_t bytes = sees("bB") ? 1 : 0;
    const std::size_t raw = sees("rR", bytes) ? 1 : 0;
    if (sees("'\"", bytes + raw)) {
      at_ += bytes + raw;
      return read_string(bytes > 0 ? Kind::Bytes : Kind::String, raw > 0);
    }
    if (sees(name_bytes)) {
      skip(name_bytes);
      return {.kind = Kind::Name, .text = since(begin)};
    }
    if (take("`")) return read_quoted_name();
    if (take("&&") || take("||") || take("==") || take("!=") || take("<=") || take(">=")) {
      return {.kind = Kind::Symbol, .text = since(begin)};
    }
    if (sees("=&|")) throw SyntaxError{at_, "write " + std::string(2, source_[at_])};
    if (!sees("()[]{}.,?:+-*/%!<>")) throw SyntaxError{at_, "unexpected character"};
    ++at_;
    return {.kind = Kind::Symbol, .text = since(begin)};
  }

  Token read_quoted_name() {
    const std::size_t begin = at_;
    while (sees(name_bytes) || sees("./- ")) ++at_;
    Token token{.kind = Kind::QuotedName, .text = since(begin)};
    if (token.text.empty() || !take("`")) {
      throw SyntaxError{at_, "a name in backquotes has only letters, digits, spaces and _ . / -"};
    }
    return token;
  }

  Token read_number() {
    const std::size_t begin = at_;
    Kind kind = Kind::Int;
    if (sees(hex_digits, 2) && take("0x")) {
      skip(hex_digits);
    } else {
      skip(decimal_digits);
      if (sees(decimal_digits, 1) && take(".")) kind = Kind::Double;
      skip(decimal_digits);
      if (const std::size_t digit = sees("+-", 1) ? 2 : 1;
          sees("eE") && sees(decimal_digits, digit)) {
        kind = Kind::Double;
        at_ += digit;
        skip(decimal_digits);
      }
    }
    Token token{.kind = kind, .text = since(begin)};
    if (kind == Kind::Int && (take("u") || take("U"))) token.kind = Kind::Uint;
    return token;
  }

  Token read_string(Kind kind, bool raw) {
    const std::size_t begin = at_;
    std::string quote(3, source_[at_]);
    if (!rest().starts_with(quote)) quote.resize(1);
    at_ += quote.size();
    Token token{.kind = kind};
    while (!take(quote)) {
      if (rest().empty() || (quote.size() == 1 && sees("\r\n"))) {
        throw SyntaxError{begin, "the string has no closing quote"};
      }
      if (!raw && take("\\")) {
        read_escape(token);
      } else if (take("\r\n") || take("\r")) {
        token.text += '\n';
      } else {
        token.text += source_[at_++];
      }
    }
    return token;
  }

  void read_escape(Token& token) {
    const SyntaxError invalid{at_ - 1, "invalid escape; for a backslash write \\\\, or use r'...'"};
    constexpr std::string_view letters = "abfnrtv\\?\"'`";
    if (sees(letters)) {
      token.text += "\a\b\f\n\r\t\v\\?\"'`"[letters.find(source_[at_++])];
      return;
    }
    const bool octal = sees("0123");
    const bool bytes = token.kind == Kind::Bytes;
    if (!octal && !sees(bytes ? "xX" : "xXuU")) throw invalid;
    const std::size_t width = octal ? 3 : sees("u") ? 4 : sees("U") ? 8 : 2;
    if (!octal) ++at_;
    const std::string_view digits = rest().substr(0, width);
    std::uint32_t code = 0;
    const char* stop = std::from_chars(digits.begin(), digits.end(), code, octal ? 8 : 16).ptr;
    if (digits.size() != width || stop != digits.end()) throw invalid;
    at_ += width;
    if (bytes) {
      token.text += static_cast<char>(code);
    } else if (!utf8::append(token.text, code)) {
      throw invalid;
    }
  }

  std::string_view source_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  if (!utf8::is_valid(source)) throw SyntaxError{0, "the expression is not UTF-8"};
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace cel
