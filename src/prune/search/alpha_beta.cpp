#include "prune/search/alpha_beta.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t own_buckets = size_t{1} << 12;
constexpr size_t first_buckets = size_t{1} << 12;
constexpr size_t table_growth = 4;
constexpr size_t table_parts = 16;
constexpr Work work_for_a_position = 0.05;
constexpr Work work_for_a_bucket = 0.02;  // of a new table
constexpr Work shortest_round = 20;
constexpr Work longest_round = 2000;
// More strands waste more of the search, so each doubling waits until the search has taken so much work.
constexpr std::array<Work, 5> lane_doublings = {10e3, 4e6, 60e6, 500e6, 4e9};

}  // namespace

AlphaBeta::AlphaBeta(std::unique_ptr<Board> board, const native::Options& options, native::Budget& budget)
    : board_(std::move(board)),
      options_(options),
      budget_(budget),
      workers_(std::min<size_t>(options.threads, board_->shape().most_workers)),
      table_(board_->shape(), first_buckets, budget) {}

size_t AlphaBeta::lanes() const {
  if (options_.tuning.force_threads) return 3;
  return size_t{1} << std::ranges::count_if(lane_doublings, [&](Work work) { return worked_ >= work; });
}

std::vector<Strand*> AlphaBeta::fill_lanes(std::list<Task>& tasks) const {
  std::vector<Strand*> strands;
  for (Task& task : tasks) {
    if (task.strand.can_run() && strands.size() < lanes()) strands.push_back(&task.strand);
  }
  while (strands.size() < lanes()) {
    Task* lender = nullptr;
    size_t depth = 0;
    for (Task& task : tasks) {
      const std::optional<size_t> spare = task.strand.spare_depth();
      if (!spare || (lender != nullptr && task.strand.ply() + *spare >= lender->strand.ply() + depth))
        continue;
      lender = &task;
      depth = *spare;
    }
    if (lender == nullptr) break;
    auto [loan, strand] = lender->strand.lend(depth);
    strands.push_back(&tasks.emplace_back(Task{std::move(strand), lender, loan}).strand);
  }
  return strands;
}

Work AlphaBeta::play_round(const std::vector<Strand*>& strands) {
  const Work price = board_->shape().price;
  // A round is short where strands are lacking, as more may soon be had.
  const Work usual =
      std::clamp(worked_ / (strands.size() < lanes() ? 2000 : 100), shortest_round, longest_round);
  const uint64_t moves = options_.tuning.force_threads ? 1 : 1 + static_cast<uint64_t>(usual / price);
  if (strands.size() == 1) {
    strands[0]->run(0, {table_, nullptr}, moves);
  } else {
    while (own_tables_.size() < strands.size())
      own_tables_.emplace_back(board_->shape(), own_buckets, budget_);
    workers_.run(strands.size(), true, [&](size_t worker, size_t lane) {
      strands[lane]->run(worker, {table_, &own_tables_[lane]}, moves);
    });
    workers_.run(table_parts, true, [&](size_t, size_t part) {
      for (size_t lane = 0; lane < strands.size(); ++lane)
        table_.absorb(own_tables_[lane], part, table_parts);
    });
  }
  Work work = 0;
  for (Strand* strand : strands) {
    const Strand::Tally tally = strand->take_tally();
    positions_ += tally.positions;
    work += price * static_cast<Work>(tally.moves) + work_for_a_position * static_cast<Work>(tally.positions);
  }
  worked_ += work;
  spend(work);
  return work;
}

// Hands results to the lenders, and drops the strands that nobody waits for. A lender comes before its loans.
void AlphaBeta::settle(std::list<Task>& tasks) {
  for (Task& task : tasks) {
    if (task.lender == nullptr || !task.strand.result()) continue;
    if (task.lender->strand.awaits(task.loan)) task.lender->strand.repay(task.loan, *task.strand.result());
    task.is_done = true;
  }
  for (Task& task : tasks) {
    if (task.lender != nullptr && (task.lender->is_done || !task.lender->strand.awaits(task.loan)))
      task.is_done = true;
  }
  tasks.remove_if([](const Task& task) { return task.is_done; });
}

// The old table stays until the new one is filled, and other methods need memory too.
void AlphaBeta::grow() {
  if (!can_grow_ || positions_ < table_.buckets() * Table::bucket_size) return;
  const size_t most = budget_.limit() / 2 / (table_.bytes() / table_.buckets()) / table_parts * table_parts;
  // The last step is long, so that the old table is small beside the new.
  const size_t buckets = table_.buckets() * table_growth * 2 > most ? most : table_.buckets() * table_growth;
  can_grow_ = buckets < most;
  if (buckets <= table_.buckets()) return;
  try {
    Table larger(board_->shape(), buckets, budget_);
    const size_t parts = table_parts;
    workers_.run(parts, true, [&](size_t, size_t part) { larger.absorb(table_, part, parts); });
    table_ = std::move(larger);
  } catch (const native::OutOfMemory&) {
    can_grow_ = false;
  }
  spend(work_for_a_bucket * static_cast<Work>(buckets));
}

std::optional<Score> AlphaBeta::test(const model::State& state, Score wanted, Work most) {
  const size_t key_words = board_->shape().key_words();
  Words root = board_->position_of(state);
  root.insert(root.begin(), key_words, 0);
  board_->write_key(root.data() + key_words, root.data());
  const Move entry{
      .passes = false, .gain = board_->banked(root.data() + key_words), .hash = table_.hash(root.data())};
  std::list<Task> tasks;
  tasks.push_back({Strand(*board_, entry, root.data(), entry.wanted_next(wanted), 0, experience_)});
  const Strand& first = tasks.front().strand;
  for (Work work = 0; !first.result() && work <= most; settle(tasks)) {
    grow();
    work += play_round(fill_lanes(tasks));
  }
  experience_ = first.experience();
  return first.result() ? std::optional(entry.score(*first.result())) : std::nullopt;
}

}  // namespace pagoda::prune
