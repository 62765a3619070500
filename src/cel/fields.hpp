#pragma once

#include <string>
#include <string_view>

#include "cel/syntax/tree.hpp"
#include "k8s/api/fields.hpp"

namespace cel {

/// The fields that an expression may read, sorted. It gives the same result on a projection to
/// these as on the whole object. Wherever that is in doubt, a field is kept with all below it.
k8s::Fields fields_read(const Node& root);

/// The JSON pointer to the member `key` of the value at `pointer`.
std::string member_pointer(std::string pointer, std::string_view key);

}  // namespace cel
