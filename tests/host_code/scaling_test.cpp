#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "hone/error.hpp"
#include "source/gather.hpp"
#include "source/host_code/host_code.hpp"
#include "source/host_code/host_macros.hpp"
#include "source/lexing.hpp"
#include "source/std_headers/standard_headers.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// A text in which one piece comes many times. Its @ stands for a number that counts up.
struct Shape {
  const char* name;
  std::string_view before;
  std::string_view piece;
  std::string_view after;
};

constexpr std::array shapes{
    Shape{"Functions", "", "int f@(int n) { return n + __GNUC__; }\n", ""},
    Shape{"OneLine", "", "int v@ = pow(1, 2.0); ", ""},
    Shape{"ShortLines", "", "T v;\n", ""},
    Shape{"UnclosedTemplates", "", "template <class T@\n", ""},
    Shape{"TestsOfIncludes", "#if ", "__has_include(<a.h>) || ", "0\n#endif"},
    Shape{"MacrosThatNameHeaders", "#include H0\n", "#define H@ <sys/a@.h>\n", ""},
    Shape{"ChainOfMacros", "#define M0 __device__\n", "#define M1@ M@\n", ""},
    Shape{"ChainOfConstants", "", "const int c1@ = sizeof(c@); __device__ int d@ = c1@;\n", ""},
    Shape{"SplicesWithBlanks", "// ", "a \\ \n", "\n"},
    Shape{"KernelHeads", "", "__global__ f@(", ""},
    Shape{"Constructors", "struct A {\n", "A(T@);\n", "};"},
    Shape{"ContinuedString", "const char* s = \"", "\\\"@\\\n", "\";"},
};

std::string text_of(const Shape& shape, std::size_t bytes) {
  std::string text(shape.before);
  for (std::size_t i = 0; text.size() < bytes; ++i) {
    for (const char c : shape.piece) {
      text += c == '@' ? cat(i) : cat(c);
    }
  }
  return cat(text, shape.after);
}

/// Of the processor, so that other work on the machine does not count.
double seconds_to_scan(const std::string& text) {
  std::string log;  // with an error on every line
  for (auto line = std::ranges::count(text, '\n') + 1; line > 0; --line) {
    log += cat("a.cu(", line, "): error: wrong\n");
  }
  const std::clock_t start = std::clock();
  const Source source = gather_source({.path = "a.cu", .text = text}, {});
  std::ignore = declared_kernels(text);
  std::ignore = standard_headers(source, {});
  std::ignore = with_host_macros(source, {});
  HostCode host_code(source, {});
  host_code.learn(log);
  std::ignore = host_code.texts();
  std::ignore = host_code.explain(log);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

class Scanning : public testing::TestWithParam<Shape> {};

// A linear pass takes 16 times as long, and a quadratic one 256 times.
TEST_P(Scanning, TakesLinearTime) {
  constexpr std::size_t bytes = 16 << 10;
  double ratio = 0;
  for (int attempt = 0; attempt < 3 && (ratio == 0 || ratio > 48); ++attempt) {
    const double small = seconds_to_scan(text_of(GetParam(), bytes));
    ratio = seconds_to_scan(text_of(GetParam(), 16 * bytes)) / small;
  }
  EXPECT_LE(ratio, 48);
}

INSTANTIATE_TEST_SUITE_P(Shapes, Scanning, testing::ValuesIn(shapes),
                         [](const auto& shape) { return shape.param.name; });

TEST(GatherScaling, RefusesASourcePastItsLimit) {
  const SourceOrigin origin{.path = "a.cu",
                            .text = "#include \"big.h\"\n",
                            .headers = {{"big.h", std::string(max_source_bytes, ' ')}}};
  EXPECT_THAT([&] { std::ignore = gather_source(origin, {}); },
              testing::ThrowsMessage<CompileError>(testing::HasSubstr("a.cu is too large")));
}

}  // namespace
}  // namespace hone
