#pragma once

// Compiled once for all operations: Boost.Compute's headers take seconds for each file.

#include <algorithm>
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/functional.hpp>
#include <boost/compute/lambda.hpp>
#include <numeric>

#include "clgauge/clgauge.hpp"
