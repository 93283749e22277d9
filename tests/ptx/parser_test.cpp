#include "ptx/parser.hpp"

#include "ptx/fixture.hpp"
#include "ptx/printer.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::ElementsAre;
using OperandKind = ptx::Operand::Kind;

std::vector<ptx::Statement> body_of(const std::string& statements) {
  return ptx::parse(cat(".entry k() {", statements, '}')).find("k")->body;
}

TEST(PtxParser, KeepsLabelsPredicatesDeclarationsAndScopes) {
  const auto body = body_of("{ .reg .b32 %r<9>, t; L: @!%p1 ld.global.v2.u32 {t, _}, [a+-8]; }");
  ASSERT_EQ(body.size(), 6);
  EXPECT_EQ(std::get<ptx::Brace>(body[0]), ptx::Brace::open);
  EXPECT_EQ(std::get<ptx::Declaration>(body[1]).count, 9);
  EXPECT_EQ(std::get<ptx::Declaration>(body[2]).name, "t");
  EXPECT_TRUE(std::get<ptx::Declaration>(body[2]).has(".reg"));
  EXPECT_EQ(std::get<ptx::Label>(body[3]).name, "L");
  EXPECT_EQ(std::get<ptx::Brace>(body[5]), ptx::Brace::close);

  const auto& load = std::get<ptx::Instruction>(body[4]);
  EXPECT_EQ(load.predicate, (ptx::Predicate{"%p1", true}));
  EXPECT_EQ(load.opcode, "ld.global.v2.u32");
  EXPECT_EQ(load.operands.at(0).kind, OperandKind::vector);
  EXPECT_THAT(load.operands.at(1).names(), ElementsAre("a"));
  EXPECT_EQ(load.operands[1].parts.at(0).parts.back().integer(), -8);
}

TEST(PtxParser, ReadsAKernelsParametersAndBounds) {
  const ptx::Module module = ptx::parse(R"(
      .extern .func (.param .b32 result) elsewhere(.param .b64 a);
      .visible .entry k(.param .u64 .ptr .global .align 16 p, .param .align 8 .b8 s[24])
      .maxntid 32, 4, 1 .minnctapersm 2 { ret; })");
  EXPECT_EQ(module.find("elsewhere"), nullptr);
  const ptx::Function& kernel = *module.find("k");
  EXPECT_TRUE(kernel.is_kernel());
  EXPECT_THAT(kernel.parameter_sizes(), ElementsAre(8, 24));
  EXPECT_THAT(kernel.numbers_of(".maxntid"), ElementsAre(32, 4, 1));
  EXPECT_EQ(kernel.product_of(".minnctapersm"), 2);
}

TEST(PtxParser, KnowsTheSizeOfEachKindOfVariable) {
  const ptx::Module module = ptx::parse(R"(
      .global .v4 .f32 a; .const .f16x2 b[3][0x10]; .global .u16 c[] = {1, 2, 3};
      .extern .shared .align 16 .b8 d[];)");
  std::vector<std::uint64_t> sizes;
  for (const ptx::Declaration* variable : ptx::each<ptx::Declaration>(module.items)) {
    sizes.push_back(variable->size());
  }
  EXPECT_THAT(sizes, ElementsAre(16, 192, 6, 0));
}

TEST(PtxParser, ReadsIntegersInEverySpelling) {
  const auto body = body_of("novel 10, 010, 0x1F, 0b101, 7U, -3, 0xFFFFFFFFFFFFFFFF, 0f3F800000;");
  std::vector<std::optional<std::int64_t>> values;
  for (const ptx::Operand& operand : std::get<ptx::Instruction>(body.at(0)).operands) {
    values.push_back(operand.integer());
  }
  EXPECT_THAT(values, ElementsAre(10, 8, 31, 5, 7, -3, -1, std::nullopt));
}

TEST(PtxParser, CommentsAndLayoutAreNoPartOfTheForm) {
  EXPECT_TRUE(body_of("add.s32 a,b,1;// }\n/* ; */ret;") == body_of("add .s32\ta, b ,1 ;; ret ;"));
  const ptx::Module module = ptx::parse(R"(.file 1 "a//b;{.cu")");
  EXPECT_EQ(ptx::print(module), ".file 1 \"a//b;{.cu\"\n");
}

TEST(PtxParser, ErrorNamesTheLineAndWhatStandsThere) {
  EXPECT_THAT([] { body_of("\nret;\nadd.s32 a b;\n"); },
              refuses("line 3 of the PTX should have ';', but has 'b;'"));
  EXPECT_THAT([] { (void)ptx::parse(".entry k() { ret;"); }, refuses("the text ends"));
  EXPECT_THAT([] { body_of("/* ret;"); }, refuses("a comment that ends"));
  EXPECT_THAT([] { body_of("mov.b32 a, " + std::string(100'000, '(')); },
              refuses("fewer brackets"));
}

TEST(PtxPrinter, PrintsWhatAnEditMade) {
  ptx::Module module = ptx::parse(".entry k(.param .u32 n){add.s32 a,b,c;}");
  ptx::Function& kernel = *module.find("k");
  kernel.directives.push_back({".maxnreg", {ptx::Operand::number(32)}});
  auto& add = std::get<ptx::Instruction>(kernel.body.at(0));
  add.predicate = {"%p", true};
  add.operands.back() = ptx::Operand::number(-1);
  kernel.body.emplace_back(ptx::Label{"done"});
  EXPECT_EQ(ptx::print(module),
            ".entry k(.param .u32 n) .maxnreg 32\n{\n\t@!%p add.s32 a, b, -1;\ndone:\n}\n");
}

}  // namespace
}  // namespace hone::test
