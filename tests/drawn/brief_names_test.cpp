#include "analysis/report/views/brief_names.hpp"

#include <boost/test/unit_test.hpp>

#include "tool/formats/plain_text.hpp"

namespace cuperturb::testing {
namespace {

constexpr std::size_t brief_width = 44;

std::string gemm_named(const std::string& tile, const std::string& element) {
  return "cutlass::device_kernel<cutlass::gemm::kernel::GemmUniversal<cute::tuple<int, int, int>, "
         "cutlass::gemm::collective::CollectiveMma<cute::C<" +
         tile + ">, cutlass::" + element + ", cute::identity> > >";
}

BOOST_AUTO_TEST_SUITE(names_in_brief)

BOOST_AUTO_TEST_CASE(lose_their_namespaces_first_and_then_their_ends) {
  const std::string fill = "at::native::fill_kernel<at::native::FillFunctor<float> >";
  const std::string gemm = gemm_named("64", "half_t");
  const auto briefs = brief_names({"app::scale", fill, gemm}, brief_width);
  BOOST_TEST(briefs.at("app::scale") == "app::scale");
  BOOST_TEST(briefs.at(fill) == "fill_kernel<FillFunctor<float> >");
  BOOST_TEST(briefs.at(gemm) == "device_kernel<GemmUniversal<tuple<int, int,…");
}

BOOST_AUTO_TEST_CASE(keep_the_words_in_which_they_differ) {
  const auto briefs = brief_names(
      {gemm_named("64", "half_t"), gemm_named("128", "half_t"), gemm_named("128", "bfloat16_t")},
      brief_width);
  BOOST_TEST(briefs.at(gemm_named("64", "half_t")) == "device_kernel<…64…");
  BOOST_TEST(briefs.at(gemm_named("128", "half_t")) == "device_kernel<…128…half_t…");
  BOOST_TEST(briefs.at(gemm_named("128", "bfloat16_t")) == "device_kernel<…128…bfloat16_t…");
}

BOOST_AUTO_TEST_CASE(always_differ_fit_and_are_whole_characters) {
  std::string accents;
  for (int count = 0; count < 60; ++count) {
    accents += "é";
  }
  const std::string space(50, 'n');
  std::set<std::string> names{"", "f", space + "::f", space + "x::f", accents + "è", accents + "ê"};
  for (std::size_t number = 0; number < 1000; ++number) {
    names.insert(gemm_named(std::to_string(number % 37), std::to_string(number)));
    names.insert(std::string(number, 'k'));
    names.insert(accents + std::string(number % 9, '>'));
  }
  std::set<std::string> seen;
  for (const auto& [name, brief] : brief_names(names, brief_width)) {
    BOOST_TEST((width_of(brief) <= brief_width && printable(brief) == brief), brief);
    seen.insert(brief);
  }
  BOOST_TEST(seen.size() == names.size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace cuperturb::testing
