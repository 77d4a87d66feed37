// Fleets of generated results.
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

SmallResult few_workloads() {
  SmallResult result = visit("visit1");
  std::erase_if(result.workloads, [](const WorkloadResult& workload) {
    return workload.name != "concurrent-kernels" && workload.name != "api-latency" &&
           workload.name != "block-sweep";
  });
  return result;
}

struct StoredFleet {
  ScratchFolder folder;
  GeneratedFleet fleet{few_workloads(), 30};

  [[nodiscard]] Report report(const CompareOptions& options = {}) const {
    return compare({folder / "before"}, folder / "after", options);
  }
  [[nodiscard]] Report stored_report(const CompareOptions& options = {}) const {
    fleet.store(folder.path());
    return report(options);
  }
};

void slow_down_a_point(SmallResult& result, double factor) {
  scale(result, "block-sweep", Measure::curve_point, factor, "threads_16");
}

void slow_down_all(SmallResult& result, double factor) {
  for (const WorkloadResult& workload : result.workloads) {
    for (const Measure measure : {Measure::program_time, Measure::bursts, Measure::curve_point}) {
      scale(result, workload.name, measure, factor);
    }
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(generated_fleets, StoredFleet)

BOOST_AUTO_TEST_CASE(of_a_thousand_nodes_only_the_three_bad_ones_are_named) {
  fleet.nodes = 1000;
  for (fleet.seed = 1; fleet.seed <= 3; ++fleet.seed) {
    const std::string bad = plant_three_bad_nodes(fleet);
    const Report result = stored_report();
    const FleetSummary& summary = result.upgrade->fleet.value();
    BOOST_TEST(summary.failing == bad);
    BOOST_TEST(summary.outliers == bad);
    BOOST_TEST(summary.missing == "");
    BOOST_TEST(summary.models.at(0).nodes == 1000);
    BOOST_TEST(summary.models.at(0).failing == 3);
    BOOST_TEST(gate_status(result) == 1);
    write_file(folder / "policy", "accept any nodes=" + bad);
    if (fleet.seed == 1) {
      BOOST_TEST(gate_status(report({.policy = folder / "policy"})) == 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_regression_of_one_model_is_one_line_and_only_a_worse_node_an_outlier) {
  fleet.plant = [](int node, SmallResult& before, SmallResult& after) {
    if (node > 20) {
      before.setting["gpu"] = after.setting["gpu"] = "Other";
    } else {
      slow_down_a_point(after, node == 7 ? 3 : 1.5);
    }
  };
  const Report result = stored_report();
  BOOST_TEST(harm_in(result) == "regression worse node[0001-0020] block-sweep threads_16");
  const FleetSummary& summary = result.upgrade->fleet.value();
  BOOST_TEST(summary.outliers == "node0007");
  BOOST_TEST(summary.models.at(0).failing == 20);
  BOOST_TEST(summary.models.at(1).gpu == "Other");
  BOOST_TEST(summary.models.at(1).failing == 0);
}

BOOST_AUTO_TEST_CASE(an_uneven_regression_does_not_set_its_own_allowance) {
  fleet.nodes = 20;
  fleet.plant = [](int node, SmallResult& before, SmallResult& after) {
    before = visit("visit1");
    after = visit(node <= 10 ? "visit2" : "visit1-planted-blocking");
  };
  const Report halves = stored_report();
  BOOST_TEST(gate_status(halves) == 1);
  BOOST_TEST(halves.upgrade->fleet->failing == "node[0011-0020]");

  // The host sets this time, so its limit is 1.6 times.
  fleet.plant = [](int node, SmallResult& before, SmallResult& after) {
    after = before = visit("visit1");
    scale(after, "host-threads", Measure::program_time, node <= 5 ? 1 : 1.5 + 0.1 * node);
  };
  BOOST_TEST(stored_report().upgrade->fleet->failing == "node[0006-0020]");
}

BOOST_AUTO_TEST_CASE(a_stray_folder_is_no_node_and_an_unfinished_one_is_missing) {
  fleet.nodes = 2;
  fleet.store(folder.path());
  std::filesystem::create_directories(folder / "before/logs");
  const Report result = report();
  BOOST_TEST(gate_status(result, "missing") == 0);
  BOOST_TEST(warns(result, "logs: No suite was started"));
  std::filesystem::remove_all(folder / "after");
  std::filesystem::create_directories(folder / "after/node0001/unfinished");
  BOOST_TEST(report().upgrade->fleet->missing == "node[0001-0002]");
}

BOOST_AUTO_TEST_CASE(missing_damaged_and_dead_nodes_do_not_stop_the_rest) {
  BOOST_TEST(gate_status(stored_report()) == 0);
  std::filesystem::remove_all(folder / "before/node0001");
  BOOST_TEST(gate_status(report()) == 3);
  std::filesystem::remove_all(folder / "after/node0002");
  std::filesystem::remove(folder / "after/node0003/result.json");
  std::filesystem::resize_file(folder / "after/node0004/result.json", 500);
  store_result({.failure = "no GPU answers"}, folder / "after/node0005");
  const Report result = report();
  BOOST_TEST(result.upgrade->fleet->missing == "node[0001-0004]");
  BOOST_TEST(result.upgrade->fleet->failing == "node0005");
  BOOST_TEST(harm_in(result) ==
             "missing new node0004 node\n"
             "missing new node[0002-0003] node\n"
             "workload-failed new node0005 all workloads");
  BOOST_TEST(change_in(result, "", "all figures").node == "node[0006-0030]");
}

BOOST_AUTO_TEST_CASE(each_gpu_is_paired_with_itself) {
  for (const std::string member : {"a1/gpu0", "a1/gpu1", "a2/gpu0", "a2/gpu1"}) {
    SmallResult result = fleet.pattern;
    store_result(result, folder / ("before/" + member));
    slow_down_a_point(result, member == "a2/gpu1" ? 2 : 1);
    store_result(result, folder / ("after/" + member));
  }
  const Report result = report();
  BOOST_TEST(harm_in(result) == "regression worse a2 block-sweep threads_16");
  BOOST_TEST(contains(result.upgrade->verdict, "gpu1 of a2"));
  BOOST_TEST(result.upgrade->fleet->models.at(0).nodes == 2);
  const Report one_node = compare({folder / "before/a2"}, folder / "after/a2/");
  BOOST_TEST(one_node.upgrade->fleet->failing == "a2");
  BOOST_TEST(contains(one_node.upgrade->verdict, "gpu1 of a2"));
}

BOOST_AUTO_TEST_CASE(what_befalls_the_controls_too_is_not_blamed_on_the_upgrade) {
  fleet.plant = [](int, SmallResult&, SmallResult& after) { slow_down_a_point(after, 1.5); };
  BOOST_TEST(gate_status(stored_report()) == 1);
  const Report staged = report({.nodes = "node[0001-0010]"});
  BOOST_TEST(gate_status(staged) == 0);
  BOOST_TEST(staged.upgrade->fleet->controls == "node[0011-0030]");
  BOOST_TEST(warns(staged, "node[0011-0030]: The controls moved far beyond the usual drift"));
  BOOST_TEST(warns(staged, "node[0001-0010]: --nodes names it, but its driver is the same"));
  BOOST_TEST(report({.nodes = "node[0001,0099]"}).upgrade->fleet->missing == "node0099");
  BOOST_TEST(is_refused([this] { static_cast<void>(report({.nodes = "gpu[1-2]"})); },
                        "names no node of the fleets"));
}

BOOST_AUTO_TEST_CASE(controls_show_a_change_that_drift_hides_on_each_node) {
  fleet.nodes = 120;
  fleet.plant = [](int node, SmallResult&, SmallResult& after) {
    if (node <= 61) {
      after.setting["driver"] = "590.1.2";
      scale(after, "api-latency", Measure::program_time, 1.35);
    }
  };
  const Report staged = stored_report({.nodes = "node[0001-0060]"});
  BOOST_TEST(harm_in(staged) == "regression worse api-latency program time");
  BOOST_TEST(gate_status(staged) == 1);
  BOOST_TEST(!warns(staged, "The controls moved"));
  BOOST_TEST(staged.upgrade->fleet->controls == "node[0062-0120]");
  BOOST_TEST(change_in(staged, "", "node").node == "node0061");
  BOOST_TEST(harm_in(report()) == "");
}

BOOST_AUTO_TEST_CASE(a_change_of_the_group_is_charged_to_no_single_node) {
  fleet.nodes = 60;
  fleet.plant = [](int node, SmallResult&, SmallResult& after) {
    slow_down_a_point(after, node > 35 ? 1.5 : 1);
  };
  const Report staged = stored_report({.nodes = "node[0031-0060]"});
  BOOST_TEST(staged.upgrade->fleet->failing == "node[0036-0060]");
  BOOST_TEST(contains(harm_in(staged), "regression worse block-sweep threads_16"));
  write_file(folder / "policy", "accept regression nodes=node[0036-0060]");
  BOOST_TEST(gate_status(report({.policy = folder / "policy", .nodes = "node[0031-0060]"})) == 0);
}

BOOST_AUTO_TEST_CASE(bad_controls_hide_no_regression) {
  const auto status_with = [this](std::vector<double> controls) {
    fleet.nodes = 8;
    fleet.plant = [&controls](int node, SmallResult& before, SmallResult& after) {
      after = before;
      slow_down_all(after, node <= 3 ? controls[node - 1] : 5);
    };
    const Report staged = stored_report({.nodes = "node[0004-0008]"});
    BOOST_TEST(warns(staged, "node[0001-0003]: The controls moved far beyond the usual drift"));
    return gate_status(staged);
  };
  BOOST_TEST(status_with({1, 1.6, 2.5}) == 1);
  BOOST_TEST(status_with({1, 5, 5}) == 3);
  BOOST_TEST(status_with({5, 5, 5}) == 3);
}

BOOST_AUTO_TEST_CASE(a_new_driver_that_is_left_out_of_the_nodes_is_no_pass) {
  fleet.nodes = 4;
  fleet.plant = [](int node, SmallResult& before, SmallResult& after) {
    after = before;
    after.setting["driver"] = node <= 2 ? "590.1.2" : before.setting["driver"];
  };
  const Report staged = stored_report({.nodes = "node0001"});
  BOOST_TEST(gate_status(staged, "regression") == 3);
  BOOST_TEST(contains(staged.upgrade->verdict, "node0002: Cannot tell: its driver differs"));
  BOOST_TEST(gate_status(report({.nodes = "node[0001-0002]"})) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
