#pragma once

#include <string_view>

#include <boost/json/value.hpp>

namespace sim {

/// Applies a JSON patch (add, replace, remove and test), a merge patch, or a strategic merge patch
/// whose lists only delete by name. False if it does not apply.
bool apply_patch(boost::json::value& object, std::string_view content_type,
                 boost::json::value patch);

/// Whether it is a JSON patch that sets the member at `path` without regard to its old value.
bool replaces_member(std::string_view content_type, const boost::json::value& patch,
                     std::string_view path);

}  // namespace sim
