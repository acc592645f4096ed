#pragma once

#include <string>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// An SVG element that shows the values from black to white, with the first row on top.
std::string grey_picture(Rows<double> values);

}  // namespace kadapt
