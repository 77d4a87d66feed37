"""The objects of a report, named as in its JSON. schema/report.schema.json describes each key.

Times are in nanoseconds. Any list of these objects is a table that `pandas.DataFrame` accepts.
"""

# Annotations are evaluated, and Python 3.9 has no `X | None`.
# ruff: noqa: FA100

from dataclasses import dataclass
from typing import Literal, Optional

Status = Literal["found", "ruled-out", "inconclusive", "not-applicable"]
Direction = Literal["new", "fixed", "worse", "better", "same"]
FindingKind = Literal[
    "hang",
    "crash",
    "work-change",
    "serialization",
    "overlap-loss",
    "blocking-launch",
    "starvation",
    "kernel-time",
    "launch-overhead",
    "residual",
    "memory-growth",
    "affinity",
    "slowdown",
    "speedup",
    "workload-failed",
    "missing",
    "regression",
]
CauseKind = Literal[
    "pageable-copy",
    "default-stream",
    "implicit-sync",
    "lazy-loading",
    "gpu-full",
    "gpu-underfilled",
    "queue-limit",
    "launch-blocking",
    "host-bound",
    "narrow-affinity",
    "slow-call",
    "copy-bound",
    "page-faults",
    "cpu-quota",
]
Setting = dict[str, str]


@dataclass
class Evidence:
    """One quantity on both sides. In a comparison, baseline is BEFORE and profiled is AFTER."""

    metric: str
    unit: Optional[str]
    baseline: Optional[float]
    profiled: Optional[float]
    ratio: Optional[float]
    low: Optional[float]
    high: Optional[float]
    rounds: int
    source: str
    baseline_text: Optional[str]
    profiled_text: Optional[str]


@dataclass
class Step:
    """One turn of the main loop, without warm-up. Under a window, the steps in it."""

    count: int
    total: int
    baseline_ns: float
    profiled_ns: float
    ratio: float
    low: Optional[float]
    high: Optional[float]
    baseline_gpu_busy: Optional[float]
    profiled_gpu_busy: Optional[float]
    window_from: Optional[int]
    window_inferred: bool
    before: Optional[Evidence]
    after: Optional[Evidence]
    steadiness: Literal["rounds", "probed", "repeated", "unknown"]


@dataclass
class Reading:
    """Something that people read off a profile, and whether the profiler distorts it."""

    kind: Literal["kernels", "durations", "overlap", "idle-gaps", "shares"]
    distortion: Status


@dataclass
class ProfileFigures:
    """From the first GPU work after warm-up. Shares are of the span."""

    step_ns: Optional[float]
    span_ns: float
    gpu_busy: float
    host_waiting: float


@dataclass
class RangeShare:
    """The share of the span in which a range or an operator of one name is open."""

    name: str
    is_operator: bool
    profiled: float
    rebuilt: float


@dataclass
class Flip:
    """A conclusion that the profile suggests, and the rebuilt timeline does not."""

    kind: Literal["looks-host-bound", "looks-gpu-bound", "longest-range"]
    summary: str


@dataclass
class Rebuilt:
    """A profile's GPU work, replayed on the calls of an unprofiled run."""

    trusted: bool
    notes: list[str]
    waits: int
    wait_error: Optional[float]
    error_bound: float
    profiled: Optional[ProfileFigures]
    rebuilt: Optional[ProfileFigures]
    inflated: list[RangeShare]
    flips: list[Flip]


@dataclass
class Profiler:
    """One profiler of an experiment."""

    name: str
    simulation: bool
    rounds: int
    activity: Optional[str]
    measurements: list[Evidence]
    phases: list[Evidence]
    step: Optional[Step]
    readings: list[Reading]
    rebuilt: Optional[Rebuilt]


@dataclass
class Experiment:
    """How an experiment was run."""

    command: list[str]
    started: str
    gpu: Optional[str]
    driver: Optional[str]
    seed: int
    threshold_percent: float
    rounds: int
    seconds: float
    stop_reason: str
    launcher: Optional[str]
    ranks: Optional[int]
    shown_rank: Optional[int]
    provisional: bool
    starts: int
    profilers: list[Profiler]
    witness_cost: Optional[Evidence]
    setting: Setting


@dataclass
class Workload:
    """One workload of a suite; its experiment is None if it never ran or cannot be read."""

    name: str
    path: str
    experiment: Optional[Experiment]


@dataclass
class Suite:
    """Workloads under profilers."""

    profilers: list[str]
    workloads: list[Workload]
    seconds: float


@dataclass
class SettingDifference:
    """A value is None where it is unset or unknown."""

    name: str
    before: Optional[str]
    after: Optional[str]
    belongs_to_driver: bool


@dataclass
class CurvePoint:
    """One value of a curve's parameter."""

    parameter: int
    before_ns: float
    after_ns: float
    direction: Direction


@dataclass
class Curve:
    """A kernel's time against one parameter."""

    workload: str
    name: str
    driver: Optional[str]
    points: list[CurvePoint]


@dataclass
class GpuModel:
    """The nodes with one model of GPU, and medians over them."""

    gpu: Optional[str]
    nodes: int
    controls: int
    failing: int
    measurements: list[Evidence]


@dataclass
class Fleet:
    """Each string is a Slurm host list."""

    models: list[GpuModel]
    outliers: Optional[str]
    failing: Optional[str]
    missing: Optional[str]
    controls: Optional[str]


@dataclass
class TriedDriver:
    """One driver of a trial."""

    name: str
    library: Optional[str]
    cuda: Optional[str]


@dataclass
class Upgrade:
    """A comparison of experiments, suite results or fleets."""

    verdict: str
    before: list[str]
    after: str
    threshold_percent: float
    before_setting: Setting
    after_setting: Setting
    setting_differences: list[SettingDifference]
    drivers: list[TriedDriver]
    curves: list[Curve]
    fleet: Optional[Fleet]


@dataclass
class Place:
    """Where in the program something happens."""

    kernel: Optional[str]
    shape: Optional[str]
    call: Optional[str]
    stream: Optional[str]
    range: Optional[str]


@dataclass
class RankVerdict:
    """What one check says of one rank."""

    rank: int
    profiled: bool
    status: Status
    summary: str
    evidence: list[Evidence]
    program_cost: Optional[float]


@dataclass
class Finding:
    """One check of one profiler on one workload, or of two traces."""

    kind: FindingKind
    profiler: Optional[str]
    workload: Optional[str]
    status: Status
    summary: str
    evidence: list[Evidence]
    advice: Optional[str]
    program_cost: Optional[float]
    place: Optional[Place]
    rank: Optional[int]
    ranks: list[RankVerdict]
    accepted: bool
    harmless: bool


@dataclass
class Change:
    """One check across an upgrade."""

    subject: str
    kind: FindingKind
    direction: Direction
    status: Status
    question: Literal["program", "interference"]
    workload: Optional[str]
    profiler: Optional[str]
    node: Optional[str]
    driver: Optional[str]
    summary: str
    evidence: Optional[Evidence]
    allowance: Optional[float]
    allowance_source: Optional[str]
    accepted: bool
    accepted_reason: Optional[str]
    advice: Optional[str]
    follows: Optional[str]
    noise: bool
    harmless: bool
    before_samples: list[float]
    after_samples: list[float]


@dataclass
class TrialCost:
    """Profiled over baseline, of a step or else of the program's time."""

    ratio: float
    low: Optional[float]
    high: Optional[float]


@dataclass
class Trial:
    """One experiment of `--explain`."""

    change: str
    status: Status
    folder: str
    cost: Optional[TrialCost]
    hides: Optional[str]


@dataclass
class Explanation:
    """What further experiments showed that a finding depends on."""

    profiler: str
    kind: FindingKind
    conditions: list[str]
    undecided: list[str]
    clean_command: Optional[str]
    remaining: list[str]
    cost: Optional[TrialCost]
    provisional: bool
    trials: list[Trial]


@dataclass
class Cause:
    """Why work runs in turn, or the GPU idles."""

    kind: CauseKind
    workload: Optional[str]
    summary: str
    advice: str
    place: Optional[Place]
    cost_ns: float
    cost_share: float
    rank: Optional[int]


@dataclass
class KernelQuestion:
    """A kernel that takes much of the time, and the command that looks inside it."""

    workload: Optional[str]
    place: Optional[Place]
    share: float
    command: str


@dataclass
class BreakdownRow:
    """One kernel and shape, stream, driver call or NVTX range."""

    scope: Literal["kernel", "stream", "call", "range"]
    name: str
    shape: Optional[str]
    profiler: Optional[str]
    workload: Optional[str]
    count: float
    measurements: list[Evidence]


@dataclass
class Timeline:
    """The totals of a trace; None where its format cannot tell."""

    kernels: Optional[int]
    copies: Optional[int]
    devices: Optional[int]
    streams: Optional[int]
    kernel_time_ns: Optional[int]
    copy_time_ns: Optional[int]
    span_ns: Optional[int]
    gpu_busy_ns: Optional[int]
    longest_idle_ns: Optional[int]
    profiler_overhead_ns: Optional[int]
    kernel_busy_ns: Optional[int]
    peak_concurrent_kernels: Optional[int]
    copy_compute_overlap_ns: Optional[int]
    overlap_share: Optional[float]
    communication_ns: Optional[int]
    communication_compute_overlap_ns: Optional[int]


@dataclass
class Trace:
    """One trace, or one folder of them."""

    path: str
    format: str
    tool_version: Optional[str]
    gpu: Optional[str]
    driver: Optional[str]
    timeline: Timeline
    figures: list[Evidence]
    remarks: list[str]
    profiler_options: list[str]


@dataclass
class Report:
    """What `--format json` prints."""

    schema_version: int
    path: str
    suite: Optional[Suite]
    experiment: Optional[Experiment]
    upgrade: Optional[Upgrade]
    findings: list[Finding]
    changes: list[Change]
    explanations: list[Explanation]
    causes: list[Cause]
    kernel_questions: list[KernelQuestion]
    breakdown: list[BreakdownRow]
    timeline: Optional[Timeline]
    traces: list[Trace]
    warnings: list[str]
