#pragma once

#include <boost/json/value.hpp>

namespace cli {

namespace json = boost::json;

}  // namespace cli
