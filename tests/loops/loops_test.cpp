// Every sequence here is generated, with a fixed seed.
#include "analysis/measure/loops.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "tests/loops/made_up_job.hpp"

namespace cuperturb::test {
namespace {

using Indices = std::vector<std::size_t>;

Indices step_counts(const std::vector<SubmitMark>& submits) {
  Indices counts;
  for (const Loop& loop : find_loops(submits)) {
    counts.push_back(loop.steps.size());
  }
  return counts;
}

/// Checks the number of loops, and that the first has exactly the job's own steps.
Loop expect_own_steps(const MadeUpJob& job, std::size_t loop_count = 1) {
  const std::vector<Loop> loops = find_loops(job.submits);
  BOOST_TEST_REQUIRE(loops.size() == loop_count);
  Indices starts;
  for (const Step step : loops[0].steps) {
    starts.push_back(step.first);
  }
  BOOST_TEST_REQUIRE(starts.size() == job.starts.size());
  BOOST_TEST(starts == job.starts, boost::test_tools::per_element());
  return loops[0];
}

/// Training that reads its loss in each step, after `before_step` has had its way.
template <typename Hook>
MadeUpJob training_with(int steps, Hook before_step) {
  MadeUpJob job;
  job.upload_weights();
  for (int step = 0; step < steps; ++step) {
    before_step(job, step);
    job.train(12);
    job.read_result();
  }
  return job;
}

std::vector<SubmitMark> side_by_side(const MadeUpJob& a, const MadeUpJob& b) {
  std::vector<SubmitMark> all(a.submits.size() + b.submits.size());
  std::ranges::merge(a.submits, b.submits, all.begin(), {}, &SubmitMark::time, &SubmitMark::time);
  return all;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(loop_shapes)

BOOST_AUTO_TEST_CASE(a_training_step_is_not_its_layer) {
  for (const int layers : {2, 12, 48}) {
    for (const int read_every : {1, 10, 1000}) {
      BOOST_TEST_CONTEXT(layers << " layers, a result every " << read_every) {
        MadeUpJob job;
        job.submit_all({1, 2, 3});
        job.wait();
        for (int step = 1; step <= 100; ++step) {
          job.train(layers);
          if (step % read_every == 0) {
            job.read_result();
          }
        }
        const Loop loop = expect_own_steps(job);
        BOOST_TEST(loop.warm_up == 1U);
        BOOST_TEST(loop.steps[9].past == loop.steps[10].first);
        BOOST_TEST(loop.steps.back().past + 1 >= job.submits.size());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_token_is_neither_its_request_nor_its_layer) {
  for (const int requests : {1, 3, 20}) {
    for (const bool same_length : {true, false}) {
      MadeUpJob job;
      job.upload_weights();
      for (int request = 0; request < requests; ++request) {
        job.forward(24, 40 + job.below(3), 45);
        job.read_result();
        for (std::uint32_t token = same_length ? 32 : 20 + job.below(40); token > 0; --token) {
          job.begin_step();
          job.forward(24, 50 + job.below(3), token > 15 ? 55 : 56);
          job.submit_all({57}, static_cast<int>(job.below(9)));
          job.read_result();
        }
      }
      expect_own_steps(job);
    }
  }
}

BOOST_AUTO_TEST_CASE(graph_replays_are_steps) {
  for (const std::uint32_t graphs : {1U, 3U}) {
    for (const int read_every : {1, 10}) {
      MadeUpJob job;
      job.submit_all({5, 6});
      job.wait();
      for (int step = 1; step <= 200; ++step) {
        job.begin_step();
        for (std::uint32_t graph = 1; graph <= graphs; ++graph) {
          job.submit(graph);
        }
        if (step % read_every == 0) {
          job.read_result();
        }
      }
      expect_own_steps(job);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_step_that_seldom_waits_is_not_its_epoch) {
  MadeUpJob job;
  for (int epoch = 0; epoch < 10; ++epoch) {
    for (int step = 0; step < 200; ++step) {
      job.begin_step();
      job.submit_all({1, 2, 1, 3});
    }
    job.submit_all({4, 5, 6, 7, 8});
    job.read_result();
  }
  const Loop loop = expect_own_steps(job);
  BOOST_TEST(loop.steps[199].past + 6 == loop.steps[200].first);
}

BOOST_AUTO_TEST_CASE(accumulated_batches_make_one_step) {
  for (const int batches : {2, 4, 8}) {
    MadeUpJob job;
    for (int step = 0; step < 20; ++step) {
      job.train(48, batches);
      job.read_result();
    }
    expect_own_steps(job);
  }
}

BOOST_AUTO_TEST_CASE(evaluation_is_a_second_loop) {
  for (const int epochs : {1, 4, 10}) {
    MadeUpJob job;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      for (int step = 0; step < 15; ++step) {
        job.train(6);
        job.read_result();
      }
      for (int batch = 0; batch < 12; ++batch) {
        job.forward(6);
        job.read_result();
      }
    }
    expect_own_steps(job, 2);
    BOOST_TEST(step_counts(job.submits).back() == 12U * epochs);
  }
}

BOOST_AUTO_TEST_CASE(autotuning_is_not_the_loop) {
  MadeUpJob job;
  for (std::uint32_t candidate = 100; candidate < 120; ++candidate) {
    job.pause(second);
    job.submit_all({1, candidate}, 1000);
    job.wait();
  }
  for (int step = 0; step < 30; ++step) {
    job.train(4);
    job.read_result();
  }
  expect_own_steps(job);
}

BOOST_AUTO_TEST_CASE(a_burst_of_equal_launches_is_a_step) {
  for (const int launches : {1, 4, 32, 800}) {
    MadeUpJob job;
    job.read_result();
    for (int burst = 0; burst < 17; ++burst) {
      job.begin_step();
      job.submit_all({1}, launches);
      job.wait();
    }
    job.submit_all({0, 0});
    expect_own_steps(job);
  }
}

BOOST_AUTO_TEST_CASE(without_waits_each_launch_of_one_kernel_is_a_step) {
  MadeUpJob job;
  job.submit_all({1}, 5000);
  BOOST_TEST(step_counts(job.submits) == Indices{5000});
}

BOOST_AUTO_TEST_CASE(no_kernel_need_be_unique_in_a_step) {
  MadeUpJob job;
  for (int step = 0; step < 40; ++step) {
    job.begin_step();
    job.submit_all({1, 2, 1, 3, 2, 3, 3, 2, 1, 2, 2, 2, 2, 3, 1, 1, 1, 1, 1, 1, 3});
  }
  BOOST_TEST(step_counts(job.submits) == Indices{40});
}

BOOST_AUTO_TEST_CASE(threads_with_their_own_loops_keep_them_however_they_interleave) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    MadeUpJob a(seed);
    MadeUpJob b(seed + 100);
    b.thread = 2;
    b.pace += seed * microsecond;
    for (int step = 0; step < 50; ++step) {
      a.forward(6);
      a.read_result();
      b.forward(6, seed % 2 == 0 ? 12 : 40);
      b.read_result();
    }
    BOOST_TEST(step_counts(side_by_side(a, b)) == (Indices{50, 50}));
  }
}

BOOST_AUTO_TEST_CASE(a_copying_thread_has_no_loop_of_its_own) {
  const MadeUpJob job = training_with(50, [](MadeUpJob&, int) {});
  MadeUpJob copier(2);
  copier.thread = 2;
  copier.pace = job.submits.back().time / 130;
  for (int batch = 0; batch < 100; ++batch) {
    copier.read_result();
  }
  BOOST_TEST(step_counts(side_by_side(job, copier)) == Indices{50});
}

BOOST_AUTO_TEST_CASE(a_loop_may_pass_from_thread_to_thread) {
  expect_own_steps(training_with(60, [](MadeUpJob& job, int step) { job.thread = 1 + step / 20; }));
}

BOOST_AUTO_TEST_CASE(some_programs_have_no_loop) {
  BOOST_TEST(find_loops({}).empty());
  for (int steps = 1; steps <= 7; ++steps) {
    MadeUpJob job;
    for (int step = 0; step < steps; ++step) {
      job.train(steps == 1 ? 4 : 48);
      job.read_result();
    }
    BOOST_TEST(find_loops(job.submits).empty(), steps << " steps");
  }
  MadeUpJob phases;
  for (std::uint32_t work = 1; work < 20; work += 3) {
    for (int repeat = 0; repeat < 3; ++repeat) {
      phases.submit_all({work, work + 1, work + 2});
      phases.wait();
    }
  }
  BOOST_TEST(find_loops(phases.submits).empty());
}

BOOST_AUTO_TEST_CASE(random_submits_have_no_loop) {
  for (const std::uint32_t kinds : {2U, 3U, 10U, 100U, 5000U}) {
    for (const int length : {300, 20'000}) {
      MadeUpJob job(kinds);
      for (int i = 0; i < length; ++i) {
        job.submit(job.below(kinds));
        if (job.below(20) == 0) {
          job.wait();
        }
      }
      BOOST_TEST(find_loops(job.submits).empty(), length << " of " << kinds << " kinds");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_profilers_window_moves_no_cut_and_is_no_warm_up) {
  for (const int opens : {0, 30}) {
    const MadeUpJob job = training_with(60, [opens](MadeUpJob& profiled, int step) {
      if (step == opens || step == opens + 10) {
        profiled.pause(3 * second);
        profiled.pace = (step == opens ? 30 : 10) * microsecond;
      }
    });
    BOOST_TEST(expect_own_steps(job).warm_up == 1U);
  }
}

BOOST_AUTO_TEST_CASE(slow_first_steps_are_warm_up) {
  for (const int slow : {3, 9}) {
    const MadeUpJob job = training_with(50, [slow](MadeUpJob& warming, int step) {
      warming.pace = (step < slow ? 200 : 10) * microsecond;
    });
    BOOST_TEST(expect_own_steps(job).warm_up == static_cast<std::size_t>(slow));
  }
}

BOOST_AUTO_TEST_CASE(a_late_kernel_does_not_prolong_the_warm_up) {
  MadeUpJob job;
  for (int step = 0; step < 50; ++step) {
    job.train(12);
    job.submit_all({60}, step >= 20 ? 1 : 0);
    job.pause(step == 20 ? second : 0);
    job.read_result();
  }
  BOOST_TEST(expect_own_steps(job).warm_up == 1U);
}

BOOST_AUTO_TEST_CASE(a_step_that_was_cut_off_is_left_out) {
  MadeUpJob job = training_with(20, [](MadeUpJob&, int) {});
  const std::size_t end = job.submits.size();
  job.forward(12);
  BOOST_TEST(expect_own_steps(job).steps.back().past == end);
}

BOOST_AUTO_TEST_CASE(steps_are_in_order_and_in_bounds_whatever_is_repeated) {
  std::size_t checked = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    MadeUpJob job(seed);
    for (std::uint32_t phase = job.below(4); phase < 4; ++phase) {
      std::vector<std::uint32_t> body(1 + job.below(20));
      std::ranges::generate(body, [&] { return job.below(2 + seed % 12); });
      for (std::uint32_t i = 0, count = job.below(300); i < count; ++i) {
        job.submit(job.below(40) == 0 ? job.below(20) : body[i % body.size()]);
        if (job.below(60) == 0 || (seed % 2 == 0 && i % body.size() == 0)) {
          job.wait();
        }
      }
    }
    for (const Loop& loop : find_loops(job.submits)) {
      std::size_t past = 0;
      const auto follows = [&past](Step step) {
        return std::exchange(past, step.past) <= step.first && step.first < step.past;
      };
      BOOST_TEST(std::ranges::all_of(loop.steps, follows), "seed " << seed);
      BOOST_TEST(past <= job.submits.size());
      BOOST_TEST(loop.warm_up < loop.steps.size());
      ++checked;
    }
  }
  BOOST_TEST(checked > 200U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::test
