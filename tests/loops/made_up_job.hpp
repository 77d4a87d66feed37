// Generated sequences of submits in the shapes of real jobs. None of this was recorded.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

#include "analysis/measure/loops.hpp"

namespace cuperturb::test {

class MadeUpJob {
 public:
  static constexpr std::uint32_t copy = 0;

  explicit MadeUpJob(unsigned seed = 1) : random_(seed) {}

  std::vector<SubmitMark> submits;
  std::vector<std::size_t> starts;  ///< Where the job says that its steps begin.
  std::uint32_t thread = 1;
  Nanoseconds pace = 10 * microsecond;

  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  void begin_step() { starts.push_back(submits.size()); }
  void wait() { waited_ = true; }
  void pause(Nanoseconds length) { now_ += length; }

  void submit(std::uint32_t work) {
    now_ += pace + pace * below(100) / 200;
    submits.push_back({now_, work, thread, std::exchange(waited_, false)});
  }

  void submit_all(std::initializer_list<std::uint32_t> all, int times = 1) {
    for (int i = 0; i < times; ++i) {
      for (const std::uint32_t work : all) {
        submit(work);
      }
    }
  }

  void read_result() {
    submit(copy);
    wait();
  }

  void upload_weights() {
    for (int i = 0; i < 200; ++i) {
      read_result();
    }
  }

  void forward(int layers, std::uint32_t product = 12, std::uint32_t attention = 13) {
    submit_all({10, 11});
    submit_all({14, product, 15, attention, product, 16, 14, product, 17, product, 16}, layers);
    submit_all({14, product, 18, 19});
  }

  /// On a thread of its own.
  void backward(int layers) {
    thread += 100;
    submit_all({20, 21});
    submit_all({22, 23, 24, 22, 23, 25, 16, 22, 23, 26, 27, 22, 23, 25, 16}, layers);
    submit(28);
    thread -= 100;
  }

  void train(int layers, int batches = 1) {
    begin_step();
    for (int batch = 0; batch < batches; ++batch) {
      forward(layers);
      backward(layers);
    }
    submit_all({30, 31, 31, 32});
  }

 private:
  std::mt19937 random_;
  Nanoseconds now_ = 0;
  bool waited_ = false;
};

}  // namespace cuperturb::test
