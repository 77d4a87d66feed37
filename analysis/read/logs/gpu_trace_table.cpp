// The GPU trace as a table: that of `nsys stats --report cuda_gpu_trace` and of `nvprof
// --print-gpu-trace`, in CSV or lined up. It has no calls.
#include <fmt/format.h>
#include <cmath>
#include <map>
#include <optional>
#include "analysis/read/logs/table.hpp"
#include "analysis/read/profiles/records.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

const Regex gpu_trace_heading(
    R"((*ANYCRLF)(?mi)^(?=.*\bDuration\b)(?=.*\bStart\b)(?=.*\bName\b).*?\b(Strm|Stream)\b)");

template <bool OfNsys>
bool has_heading_of(std::string_view first_bytes) {
  const Match heading = gpu_trace_heading.search(first_bytes);
  return !heading.empty() && (lower_case(heading[1]) == "strm") == OfNsys;
}

/// In nanoseconds or bytes; zero if it is no unit.
double size_of_unit(std::string_view unit) {
  static const std::map<std::string_view, double> sizes{
      {"ns", 1},   {"nsec", 1},   {"us", 1e3},   {"µs", 1e3},      {"μs", 1e3},     {"usec", 1e3},
      {"ms", 1e6}, {"msec", 1e6}, {"s", 1e9},    {"sec", 1e9},     {"B", 1},        {"KB", 1e3},
      {"MB", 1e6}, {"GB", 1e9},   {"KiB", 1024}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  const auto known = sizes.find(unit);
  return known == sizes.end() ? 0 : known->second;
}

struct Quantity {
  double value = 0;
  double resolution = 0;  ///< What its last digit stands for.
};

class GpuTraceTable {
 public:
  explicit GpuTraceTable(const Input& input) : input_(input) {}

  void read(const TextLine& line) {
    if (!line.text.empty() && !is_digit(line.text.front()) && gpu_trace_heading.is_in(line.text)) {
      return read_heading(line);
    }
    if (columns_.empty()) {
      return;
    }
    if (line.text.find_first_not_of("-+| ") == line.text.npos) {
      return delimiter_ == ' ' ? read_ruler(line.text) : void();
    }
    const Cells cells = split(line.text);
    const auto has_number = [&cells](std::size_t index) {
      return index < cells.size() && !cells[index].empty() && is_digit(cells[index].front());
    };
    const std::size_t start = column({"start"}).value_or(0);
    if (cells.size() > std::max<std::size_t>(start, 1) && size_of_unit(cells[start]) > 0) {
      units_ = cells;
    } else if (has_number(0) || has_number(start) || has_number(column({"duration"}).value_or(0))) {
      damaged_ += add_row(cells) ? 0 : 1;
    }
  }

  ImportedTrace finish() && {
    if (!records_.has_gpu_work()) {
      input_.refuse(damaged_ > 0 ? "is a GPU trace without one row that can be read"
                                 : "is a GPU trace that lists no kernel and no copy");
    }
    ImportedTrace trace{.format = {}, .is_incomplete = damaged_ > 0};
    if (damaged_ > 0) {
      trace.warnings.push_back(fmt::format("{} has rows that are damaged or cut off: {} left out.",
                                           input_.origin, damaged_));
    }
    for (auto& [name, id] : devices_) {
      records_.timeline.devices.push_back({.id = id, .name = name.substr(0, name.rfind(" ("))});
    }
    Timeline timeline = std::move(records_).finish();
    timeline.can_tell.memory_kinds =
        columns_.contains("srcmemkd") || columns_.contains("srcmemtype");
    trace.processes.push_back({.timeline = std::move(timeline)});
    return trace;
  }

 private:
  void read_heading(const TextLine& line) {
    static const Regex label(R"(^(.*?)\*?(?: ?\((\S+)\)|:(\w+))?$)");
    if (records_.has_gpu_work()) {
      input_.refuse(fmt::format("has a second GPU trace from line {} on. Save each in its own file",
                                line.number));
    }
    delimiter_ = *std::ranges::find_if(table_delimiters, [&line](char each) {
      return each == ' ' || line.text.find(each) != line.text.npos;
    });
    columns_.clear();
    units_.clear();
    for (const std::string& cell : split(line.text)) {
      const Match parts = label.search(cell);
      columns_.emplace(lower_case(parts[1]), units_.size());
      units_.emplace_back(parts[2].empty() ? parts[3] : parts[2]);
    }
    width_ = units_.size();
  }

  /// nsys leaves cells empty, so only its dashes tell the columns apart.
  void read_ruler(std::string_view ruler) {
    static const Regex dashes("-+");
    column_ends_.clear();
    for (const Match& column : dashes.all_in(ruler)) {
      column_ends_.push_back(column[0].end() - ruler.begin());
    }
  }

  [[nodiscard]] Cells split(std::string_view line) const {
    static const Regex lined_up(R"(\([\d ]+\)|\S+(?: [^\s-]\S*)*)");
    if (delimiter_ != ' ') {
      line = delimiter_ == '|' ? trimmed(line.substr(1, line.rfind('|') - 1)) : line;
      return cells_of(line, delimiter_);
    }
    Cells cells;
    if (column_ends_.empty()) {
      for (const Match& cell : lined_up.all_in(line)) {
        cells.emplace_back(cell[0]);
      }
      return cells;
    }
    // The line has been trimmed, and its first cell was aligned to the right.
    const std::size_t lost = column_ends_[0] - std::min(column_ends_[0], line.find(' '));
    for (std::size_t from = 0; const std::size_t end : column_ends_) {
      const std::size_t to =
          end == column_ends_.back() ? line.size() : std::min(end - lost, line.size());
      cells.emplace_back(trimmed(line.substr(from, to - from)));
      from = to;
    }
    return cells;
  }

  /// Under the first of the names that the table has.
  [[nodiscard]] std::optional<std::size_t> column(std::initializer_list<const char*> names) const {
    const auto* name =
        std::ranges::find_if(names, [this](auto* each) { return columns_.contains(each); });
    return name == names.end() ? std::nullopt : std::optional(columns_.at(*name));
  }

  [[nodiscard]] std::string text(const Cells& cells,
                                 std::initializer_list<const char*> names) const {
    const auto index = column(names);
    return index ? cells[*index] : "";
  }

  [[nodiscard]] std::optional<Quantity> quantity(const Cells& cells,
                                                 std::initializer_list<const char*> names) const {
    static const Regex grouped(R"(^[1-9]\d{0,2}([,.]\d{3})+$)");
    const auto index = column(names);
    if (!index) {
      return std::nullopt;
    }
    std::string digits = cells[*index].substr(0, cells[*index].find_last_of("0123456789") + 1);
    const std::string_view own_unit =
        trimmed(std::string_view(cells[*index]).substr(digits.size()));
    const std::string_view unit =
        !own_unit.empty() || *index >= units_.size() ? own_unit : units_[*index];
    const double size = unit.empty() ? 1 : size_of_unit(unit);
    if (size == 1 && grouped.is_in(digits)) {
      std::erase_if(digits, [](char letter) { return !is_digit(letter); });
    }
    const auto number = written_number(digits);
    constexpr double largest = 1e18;
    if (!number || size == 0 || number->value * size > largest) {
      return std::nullopt;
    }
    return Quantity{number->value * size,
                    size / std::pow(10.0, static_cast<double>(number->decimals))};
  }

  [[nodiscard]] std::uint64_t count(const Cells& cells,
                                    std::initializer_list<const char*> names) const {
    return static_cast<std::uint64_t>(quantity(cells, names).value_or(Quantity{}).value);
  }

  /// From three columns, or from one such as "(20 10 1)".
  [[nodiscard]] std::uint64_t volume(const Cells& cells, std::initializer_list<const char*> x,
                                     const char* together) const {
    static const Regex number(R"(\d{1,10})");
    const auto first = column(x);
    const std::string sides =
        first && *first + 2 < cells.size()
            ? fmt::format("{} {} {}", cells[*first], cells[*first + 1], cells[*first + 2])
            : text(cells, {together});
    std::uint64_t product = 0;
    for (const Match& side : number.all_in(sides)) {
      product = std::max<std::uint64_t>(product, 1) * std::stoull(std::string(side[0]));
    }
    return product;
  }

  void describe(Operation& work, const Cells& cells) {
    static const Regex call_number(R"( \[\d+\]$)");
    const std::string name = call_number.replace(text(cells, {"name"}), "");
    if (!name.starts_with('[')) {
      work.name = records_.timeline.names.intern(name);
      work.amount = format::launch_shape(volume(cells, {"grdx", "grid x"}, "grid size"),
                                         volume(cells, {"blkx", "block x"}, "block size"));
      return;
    }
    static const Regex spelled_out(
        "(H)ost-(to)-(D)evice|(D)evice-(to)-(H)ost|(D)evice-(to)-(D)evice");
    std::string direction = name;
    for (const Match parts = spelled_out.search(name); const std::string_view part : parts) {
      direction += part.size() <= 2 ? part : "";
    }
    work.kind = name.find("memset") != name.npos ? OperationKind::memset : OperationKind::copy;
    work.amount = count(cells, {"bytes", "size"});
    work.direction = direction_in_name(direction);
    work.migrates = name.find("Unified") != name.npos;
    work.pageable = text(cells, {"srcmemkd", "srcmemtype"}) == "Pageable" ||
                    text(cells, {"dstmemkd", "dstmemtype"}) == "Pageable";
  }

  bool add_row(Cells cells) {
    const std::size_t name = column({"name"}).value_or(width_);
    if (cells.size() <= name) {
      return false;
    }
    // The last column's own text may hold the delimiter.
    for (; name + 1 == width_ && cells.size() > width_; cells.pop_back()) {
      cells.rbegin()[1] += delimiter_ + cells.back();
    }
    cells.resize(width_);
    // nvprof lists groups of page faults between the transfers that they cause.
    if (cells[name].starts_with("[Unified Memory") &&
        cells[name].find("Memcpy") == std::string::npos) {
      return true;
    }
    const auto start = quantity(cells, {"start"});
    const auto length = quantity(cells, {"duration"});
    if (!start || !length || cells[name].empty()) {
      return false;
    }
    const auto device = static_cast<std::uint8_t>(
        devices_.try_emplace(text(cells, {"device"}), devices_.size()).first->second);
    Operation work{.start = std::llround(start->value),
                   .stream = static_cast<std::uint32_t>(count(cells, {"strm", "stream"})),
                   .device = device};
    // nvprof prints five digits, so late work seems to begin before the work ahead of it has ended.
    Nanoseconds& last_end = last_ends_[device];
    if (last_end > work.start && static_cast<double>(last_end - work.start) < start->resolution) {
      work.start = last_end;
    }
    work.end = work.start + std::llround(length->value);
    last_end = std::max(last_end, work.end);
    describe(work, cells);
    records_.add(work);
    return true;
  }

  const Input& input_;
  char delimiter_ = ',';
  std::map<std::string, std::size_t> columns_;
  std::size_t width_ = 0;
  Cells units_;
  std::vector<std::size_t> column_ends_;
  std::map<std::string, std::uint32_t> devices_;
  std::map<std::uint8_t, Nanoseconds> last_ends_;
  ProcessRecords records_;
  std::size_t damaged_ = 0;
};

std::optional<ImportedTrace> read_gpu_trace(Input& input) {
  GpuTraceTable table(input);
  refuse_long_line(
      for_each_pasted_line(input, [&table](const TextLine& line) { table.read(line); }),
      input.origin);
  return std::move(table).finish();
}

}  // namespace

constexpr Reader nsys_table_reader{
    "nsys", "the GPU trace of nsys stats", "nsys", has_heading_of<true>, read_gpu_trace, false};
constexpr Reader nvprof_table_reader{
    "nvprof", "that of nvprof", "nvprof", has_heading_of<false>, read_gpu_trace, false};

}  // namespace cuperturb
