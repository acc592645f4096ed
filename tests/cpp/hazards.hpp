#pragma once

#include <map>
#include <string>

#include "kadapt/core/random.hpp"
#include "kadapt/core/types.hpp"

namespace kadapt::test {

/// The value, at step n, of an input that adaptive filters are known to fail on.
using Event = double (*)(Index n, Random& random);

inline const std::map<std::string, Event> kEvents{
    {"silence", [](Index, Random&) { return 0.0; }},
    {"tone", [](Index n, Random&) { return std::sin(0.3 * double(n)); }},
    {"stuck", [](Index, Random&) { return 1.0; }},
    {"duplicates", [](Index n, Random&) { return std::sin(double(n % 5 * 7 + 1)); }},
    {"fade",
     [](Index n, Random& random) { return random.normal() * std::pow(10, -0.04 * double(n)); }},
    {"hiss", [](Index, Random& random) { return 1e-6 * random.normal(); }},
};

}  // namespace kadapt::test
