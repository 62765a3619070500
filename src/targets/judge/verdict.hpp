#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "k8s/api/condition_list.hpp"
#include "targets/judge/judge.hpp"

/// The internals of `judge`.
namespace targets::judging {

inline constexpr std::size_t max_detail_bytes = 320;

inline Verdict passes() { return {Outcome::Passes, {}}; }

/// These three make the detail printable and bound it.
Verdict not_yet(std::string_view detail);
Verdict failed(std::string_view detail);
Verdict unknown(std::string_view detail);

/// The first verdict that does not pass; a pass if all do.
Verdict first_not_passing(std::initializer_list<Verdict> verdicts);

/// Someone else's name or value, short enough to leave room for the rest of a detail.
std::string abbreviate(std::string_view text);

/// " (text)", shortened; empty if the text is.
std::string in_parentheses(std::string_view text);

using k8s::equal_ignoring_case;

}  // namespace targets::judging
