#pragma once

// The whole public API but hone/mpi.hpp. It needs C++17 and no CUDA header.

#include "hone/argument.hpp"
#include "hone/buffer.hpp"
#include "hone/error.hpp"
#include "hone/inspection.hpp"
#include "hone/kernel.hpp"
#include "hone/options.hpp"
#include "hone/parameters.hpp"
#include "hone/program.hpp"
#include "hone/report.hpp"
#include "hone/service.hpp"
#include "hone/shape.hpp"
#include "hone/stats.hpp"
#include "hone/stream.hpp"
#include "hone/team.hpp"
#include "hone/type_kind.hpp"
#include "hone/version.hpp"
