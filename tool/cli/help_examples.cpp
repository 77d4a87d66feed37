#include <algorithm>
#include <array>
#include <iterator>

#include "tool/cli/help.hpp"

namespace cuperturb {
namespace {

constexpr auto help_examples = std::to_array<HelpExample>({
    {"run", "Does Nsight Systems change my program?", "-p nsys -- ./my-program"},
    {"run", "A first look at two profilers",
     "--quick -p cupti -p 'nsys --cuda-event-trace=true' -- ./my-program"},
    {"run", "Also compare a figure that the program prints",
     "--metric 'rate:higher=([0-9.]+) samples/s' -- python train.py"},
    {"run", "Would a newer driver change my program?",
     "--driver /usr/local/cuda-13.2/compat -- ./my-program"},
    {"run", "Profile one rank of four", "--launcher 'mpirun -np 4' --ranks 0 -- ./solver"},
    {"run", "Fail a CI job if streams are serialized",
     "--fail-on serialization --format junit -- ./my-program"},

    {"record", "Why do my streams not overlap?", "-o trace -- ./my-program"},
    {"record", "The lightest trace, with a table of kernels",
     "--mode kernels --details -- ./my-program"},

    {"report", "Name the causes in a trace of Nsight Systems", "trace.nsys-rep"},
    {"report", "One workload of a suite result, in full",
     "--workload graph-replay --details before"},
    {"report", "A page to pass on", "--format html experiment > report.html"},

    {"compare", "What differs between two traces?", "before.sqlite after.sqlite"},
    {"compare", "Did the driver upgrade make anything worse?", "--fail-on any before after"},
    {"compare", "Learn the usual drift from several earlier results",
     "monday tuesday friday after"},

    {"correct", "The profile that an experiment left, without the profiler's cost",
     "experiment -o true.json"},
    {"correct", "The same for a trace that the script wrote itself",
     "experiment --trace trace.json -o true.json"},

    {"suite", "Keep a result from before a driver upgrade", "-o before"},
    {"suite", "Try a driver before installing it", "--quick --driver /usr/local/cuda-13.2/compat"},
    {"suite", "Five workloads and a program of my own, under one profiler",
     "--quick -p nsys -c 'train=./train --steps 50'"},
    {"suite", "Under srun or mpirun: a small result for each GPU of each node",
     "--quick --device all -o before/%h"},
    {"suite", "A cause, and its fix", "-w gpu-full -w 'gpu-full --fix'"},

    {"doctor", "What works on this machine?", ""},
    {"doctor", "The same, for a script", "--format json"},

    {"demo", "See what cuperturb finds, and keep the experiments", "-o demo"},
});

}  // namespace

std::vector<HelpExample> examples_of(std::string_view command) {
  std::vector<HelpExample> examples;
  std::copy_if(help_examples.begin(), help_examples.end(), std::back_inserter(examples),
               [command](const HelpExample& example) { return example.command == command; });
  return examples;
}

}  // namespace cuperturb
