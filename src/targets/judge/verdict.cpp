#include "targets/judge/verdict.hpp"

#include "reactor/text.hpp"

namespace targets::judging {

Verdict not_yet(std::string_view detail) {
  return {Outcome::NotYet, reactor::shorten(reactor::printable(detail), max_detail_bytes)};
}

Verdict failed(std::string_view detail) { return {Outcome::Failed, not_yet(detail).detail}; }

Verdict unknown(std::string_view detail) { return {Outcome::Unknown, not_yet(detail).detail}; }

Verdict first_not_passing(std::initializer_list<Verdict> verdicts) {
  for (const Verdict& verdict : verdicts) {
    if (verdict.outcome != Outcome::Passes) return verdict;
  }
  return passes();
}

std::string abbreviate(std::string_view text) { return reactor::shorten(text, 90); }

std::string in_parentheses(std::string_view text) {
  return text.empty() ? std::string() : " (" + reactor::shorten(text, 180) + ")";
}

}  // namespace targets::judging
