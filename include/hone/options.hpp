#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/parameters.hpp"
#include "hone/service.hpp"

namespace hone {

/// For one kernel. These beat the Program's, which beat the Service's; HONE_ variables beat all.
struct KernelOptions {
  std::string flags;                ///< pins and compiler options, such as "-ftz=false -DN=4"
  std::optional<double> precision;  ///< hone::exact, hone::ieee or a tolerance
  std::optional<std::chrono::milliseconds> budget;
  std::vector<UserParameter> parameters;
  /// Values must satisfy all of these, when they are tuned and again at each launch.
  std::vector<std::function<bool(const ParameterValues&)>> constraints;
  std::optional<std::int64_t> delay;  ///< as Settings::delay
};

/// For a Program and all its kernels.
struct Options {
  std::string flags;
  std::optional<double> precision;
  std::optional<std::chrono::milliseconds> budget;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;            ///< "NAME" or "NAME=value"
  std::map<std::string, std::string> headers;  ///< text for #include, by name; found before files
  std::string name;                            ///< from_source's file name in messages
  std::optional<Service> service;
  /// Other .cu files, whose device code is linked with the source's as under nvcc -rdc=true.
  std::vector<std::string> link_files;
};

}  // namespace hone
