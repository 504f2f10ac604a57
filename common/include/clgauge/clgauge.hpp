#pragma once

// All that a file of operations and implementations needs.

#include "clgauge/arrays.hpp"
#include "clgauge/kernel.hpp"
#include "clgauge/registration.hpp"
#include "clgauge/results.hpp"
