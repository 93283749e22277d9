#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

#include "source/host_code/host_code.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using testing::HasSubstr;

Source source_of(const std::string& text) { return {.files = {{"a.cu", text}}}; }

std::string without_host_code(const std::string& text) {
  const Source source = source_of(text);
  return HostCode(source, {}).texts().front();
}

std::string refusal_of(const std::string& text) {
  const Source source = source_of(text);
  return HostCode(source, {}).explain("");
}

TEST(Scanner, KeepsDeviceCodeAndBlanksHostCodeInAnyOrder) {
  constexpr std::array kept{
      "__global__ void k(int* x) { if (*x) { *x = '}'; } }",
      "template <class T, int N = (1 > 2)>\n__device__ T d(T t) { return t; }",
      "struct S { int a : 3; __device__ S() : a{1} {} };",
      "const int table[] = {1, 2};",
      "enum class E : int { a, b };",
      "typedef void (*Call)(int);",
      "\n#define OPEN {\n",
      "/* void f() { */",
      "const char s[] = \"a\\\n} \\\"b\\\" {\";",
      "__device__ bool operator<(S a, S b) { return a.a < b.a; }"};
  constexpr std::array host{"int main() { k<<<1, 2>>>(0); }",
                            "template <class T>\nstatic V<T> h(T t) { return R\"(})\"; }",
                            "R::R(int n) : a{n}, b(n) {\n}", "void h(int = 3);",
                            "auto h() -> V<int> { // }\n}"};
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    std::string expected;
    for (int i = 0; i < 20; ++i) {
      const bool is_kept = random() % 2 == 0;
      std::string piece =
          is_kept ? kept.at(random() % kept.size()) : host.at(random() % host.size());
      const std::string open = random() % 4 == 0 ? "namespace n {" : "";
      const std::string close = cat(open.empty() ? "" : "}", random() % 2 == 0 ? ' ' : '\n');
      text += cat(open, piece, close);
      std::ranges::replace_if(
          piece, [&](char c) { return !is_kept && c != '\n'; }, ' ');
      expected += cat(open, piece, close);
    }
    ASSERT_EQ(without_host_code(text), expected) << "seed " << seed;
  }
}

TEST(Scanner, AnyTextKeepsItsLinesAndDirectives) {
  constexpr std::array pieces{"f",
                              "A",
                              "(",
                              "()",
                              "{}",
                              "{ f(); }",
                              "[]",
                              ";",
                              "<",
                              ">",
                              "::",
                              ":",
                              "=",
                              "~",
                              "\n",
                              "struct",
                              "template",
                              "operator",
                              "namespace",
                              "extern \"C\"",
                              "__device__",
                              "constexpr",
                              "struct A { A() {} int n; }",
                              "\n#pragma p\n"};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (auto count = random() % 30; count > 0; --count) {
      text += cat(pieces.at(random() % pieces.size()), ' ');
    }
    const Source source = source_of(text);
    HostCode host_code(source, {});
    for (int round = 0; round < 3; ++round) {
      host_code.learn(cat("a.cu(", 1 + random() % 3, "): error: wrong\n"));
    }
    const std::string result = host_code.texts().front();
    const auto before = split(text, '\n');
    const auto after = split(result, '\n');
    ASSERT_EQ(before.size(), after.size()) << "seed " << seed;
    for (std::size_t i = 0; i < before.size(); ++i) {
      ASSERT_TRUE(!before[i].starts_with('#') || before[i] == after[i]) << "seed " << seed;
    }
  }
}

TEST(Scanner, RefusesPastItsLimits) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '{') + std::string(depth, '}');
  };
  EXPECT_EQ(refusal_of(nested(max_nesting)), "");
  EXPECT_THAT(refusal_of(nested(max_nesting + 1)), HasSubstr("nest more than 256 deep"));
  EXPECT_THAT(refusal_of(std::string(max_scanned_bytes + 1, 'a')), HasSubstr("larger than 16"));
}

}  // namespace
}  // namespace hone
