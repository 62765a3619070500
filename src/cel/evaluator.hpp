#pragma once

#include "cel/context.hpp"
#include "cel/syntax/tree.hpp"

namespace cel {

/// The value of a tree whose calls are bound, or of a part of it that is in no comprehension's
/// body. Throws OverBudget.
Value evaluate(const Node& node, Context& context);

}  // namespace cel
