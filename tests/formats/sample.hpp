#pragma once

#include <string>

namespace hone::test {

/// The text of a T1 problem for tests/standin/kernels/weigh.cu, in parts that a test can replace.
struct Sample {
  std::string parameters =
      R"({"Name": "block_size_x", "Type": "int", "Values": "[2**i for i in range(5, 9)]",
          "Default": 128})";
  std::string conditions =
      R"({"Parameters": ["block_size_x"], "Expression": "block_size_x < 256"})";
  std::string kernel = R"("Language": "CUDA", "KernelName": "weigh", "KernelFile": "weigh.cu")";
  std::string launch = R"("ProblemSize": [1000], "LocalSize": {"X": "block_size_x"})";
  std::string arguments = R"(
      {"Type": "float", "MemoryType": "Vector", "Size": "ProblemSize[0]", "FillValue": 0.0},
      {"Type": "float", "MemoryType": "Vector", "Size": 1000, "FillType": "Random"},
      {"Type": "int32", "MemoryType": "Scalar", "FillValue": 1000.0})";
  std::string more = R"("General": {})";

  [[nodiscard]] std::string text() const {
    return R"({"ConfigurationSpace": {"TuningParameters": [)" + parameters +
           R"(], "Conditions": [)" + conditions + "]},\n" + R"("KernelSpecification": {)" + kernel +
           ",\n" + launch + R"(, "Arguments": [)" + arguments + "]},\n" + more + "}\n";
  }
};

inline std::string parameter(const std::string& name, const std::string& values,
                             const std::string& more = R"("Type": "int")") {
  return R"({"Name": ")" + name + R"(", "Values": ")" + values + "\", " + more + "}";
}

inline std::string condition(const std::string& expression) {
  return R"({"Expression": ")" + expression + "\"}";
}

}  // namespace hone::test
