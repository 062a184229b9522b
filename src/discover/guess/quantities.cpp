#include "discover/guess/quantities.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kRowEntry = 0.03;

// None where a coordinate has no small value.
std::optional<Place> place_of_token(const std::vector<const Column*>& token, size_t point) {
  Place place{};
  for (size_t axis = 0; axis < token.size(); ++axis) {
    const std::optional<model::Number>& value = token[axis]->at(point);
    if (!value || !value->is_small()) return std::nullopt;
    place[axis] = value->small();
  }
  return place;
}

std::vector<Edge> modest_moves(const Samples& samples, std::vector<Edge> moves) {
  if (moves.empty()) return moves;
  const size_t most = values_in(samples.point(samples.reached().back()).state) > 8 ? 80 : 160;
  const auto is_board = [](const model::Variable& variable) { return variable.indices.size() > 1; };
  const size_t modest_size = std::ranges::any_of(samples.spec()->variables, is_board) ? 25 : 12;
  const auto key = [&](const Edge& edge) {
    return std::tie(samples.point(edge.from).instance, samples.point(edge.from).state,
                    samples.point(edge.to).state);
  };
  spend(static_cast<Work>(moves.size()));
  std::set<decltype(key(moves.front()))> seen;
  std::erase_if(moves, [&](const Edge& edge) { return !seen.insert(key(edge)).second; });
  const auto size = [&](const Edge& edge) {
    const model::State& state = samples.point(edge.from).state;
    const int64_t largest = magnitude(state);
    return std::max(values_in(state), modest_size) + (largest > 100000 ? modest_size : largest > 64 ? 1 : 0);
  };
  if (moves.size() > most) {
    std::vector<size_t> sizes = mapped(moves, size);
    std::ranges::sort(sizes);
    // What holds at just one or two sizes is often an accident.
    size_t largest = sizes[most - 1];
    sort_unique(sizes);
    if (modest_size < 25)
      largest = std::max(largest, std::min<size_t>(sizes[std::min<size_t>(2, sizes.size() - 1)], 36));
    std::erase_if(moves, [&](const Edge& edge) { return size(edge) > largest; });
  }
  return spread(moves, most);
}

}  // namespace

bool Block::is_integer() const {
  return !token.empty() ||
         !(column != nullptr ? column->term() : board->cells().cell).is(model::Type::Kind::real);
}

size_t Basis::width() const {
  size_t total = 0;
  for (const Block& block : blocks) total += block.weighting.width();
  return total;
}

Basis Basis::integer_part() const {
  Basis part = *this;
  std::erase_if(part.blocks, [](const Block& block) { return !block.is_integer(); });
  return part;
}

Basis operator+(Basis first, const Basis& second) {
  append(first.blocks, second.blocks);
  first.cost = std::max(first.cost, second.cost);
  return first;
}

std::optional<Row> Basis::row_of(std::optional<size_t> from, size_t to) const {
  Row row(width());
  spend(kRowEntry * static_cast<Work>(row.size() + 10));
  size_t offset = 0;
  for (const Block& block : blocks) {
    const auto accumulate = [&](const Amounts& amounts) {
      spend(kRowEntry * static_cast<Work>(amounts.size()));
      for (const auto& [place, amount] : amounts) block.weighting.accumulate(place, amount, row, offset);
    };
    if (block.board != nullptr) {
      from ? accumulate(block.board->effect(*from, to)) : accumulate(block.board->amounts(to));
    } else if (!block.token.empty()) {
      const std::optional<Place> after = place_of_token(block.token, to);
      const std::optional<Place> before = from ? place_of_token(block.token, *from) : after;
      if (!after || !before) return std::nullopt;
      accumulate({{*after, 1}, {*before, from ? -1 : 0}});
    } else {
      const std::optional<model::Number>& after = block.column->at(to);
      const std::optional<model::Number> before = from ? block.column->at(*from) : model::Number();
      if (!after || !before) return std::nullopt;
      row[offset] = *after - *before;
    }
    offset += block.weighting.width();
  }
  return row;
}

std::vector<Row> Basis::changes(const std::vector<Edge>& edges, bool keep_zero) const {
  std::set<Row> seen;
  if (!keep_zero) seen.insert(Row(width()));
  std::vector<Row> rows;
  for (const Edge& edge : edges) {
    std::optional<Row> row = change(edge.from, edge.to);
    if (row && seen.insert(*row).second) rows.push_back(std::move(*row));
  }
  return rows;
}

Guess Basis::guess(Form form, const Integers& coefficients) const {
  const bool is_kept = form == Form::invariant;
  Guess guess{is_kept ? Guess::Kind::conserved : Guess::Kind::monovariant, {}, 0, form};
  Integers factors;
  Terms terms;
  auto next = coefficients.begin();
  for (const auto& [column, board, weighting, token] : blocks) {
    const Integers own(next, next + static_cast<std::ptrdiff_t>(weighting.width()));
    next += std::ssize(own);
    if (std::ranges::count(own, 0) == std::ssize(own)) continue;
    factors.push_back(weighting.is_uniform() ? own[0] : mpz_class(1));
    if (weighting.is_uniform()) {
      terms.push_back(column != nullptr ? column->term() : board->sum(1));
      continue;
    }
    if (!token.empty()) {
      terms.push_back(weighting.term(own, mapped(token, &Column::term)));
      continue;
    }
    terms.push_back(board->sum(weighting, own));
    guess.picture += board->picture(weighting, own);
    if (board->cells().indices.size() == 2)
      guess.kind = is_kept ? Guess::Kind::colouring : Guess::Kind::pagoda;
  }
  guess.subject = guess.quantity = combination(factors, terms);
  mpz_class largest = 0;
  for (const mpz_class& entry : coefficients) largest = std::max<mpz_class>(largest, abs(entry));
  guess.cost = 2 + cost + static_cast<int>(mpz_sizeinbase(largest.get_mpz_t(), 2) - 1);
  return guess;
}

Guess Basis::invariant(const Integers& weights, int64_t modulus, bool only_in_play) const {
  Guess guess = this->guess(Form::invariant, weights);
  guess.needs_lemmas = only_in_play;
  guess.modulus = modulus;
  if (modulus == 0) return guess;
  guess.subject = guess.subject % modulus;
  if (guess.kind == Guess::Kind::conserved)
    guess.kind = modulus == 2 ? Guess::Kind::parity : Guess::Kind::residue;
  guess.cost += (modulus > 4 ? 2 : 1) + (only_in_play ? 4 : 0);
  return guess;
}

bool Basis::needs_its_weights(const Integers& coefficients) const {
  bool has_choice = false;
  auto next = coefficients.begin();
  for (const Block& block : blocks) {
    const Integers own(next, next + static_cast<std::ptrdiff_t>(block.weighting.width()));
    next += std::ssize(own);
    if (!block.weighting.is_even(own)) return true;
    has_choice = has_choice || own.size() > 1;
  }
  return !has_choice;
}

Quantities::Quantities(Samples& samples) : samples_(samples) {
  const model::Spec& spec = *samples.spec();
  for (size_t array = 0; array < spec.variables.size() && !samples.instances().empty(); ++array) {
    if (!has_cells(spec.variables[array])) continue;
    const Cells cells(spec, array);
    if (cells.indices.size() > Place().size() || (cells.indices.empty() && !cells.cell.is_int())) continue;
    const auto add = [&](std::optional<size_t> test) {
      samples.attempt([&] { boards_.emplace_back(samples, array, test); });
    };
    if (cells.cell.is_number()) add(std::nullopt);
    // On a finite board the tests of a cell add up to 1, so one of them says nothing new.
    const bool finite = !spec.variables[array].indices.empty() && !is_endless(spec.variables[array]);
    const size_t spare = cells.cell.is_bool() ? 1 : 0;
    for (size_t test = 0, count = tests_of(spec, cells.cell).size(); test < count; ++test) {
      if (!finite || test != spare) add(test);
    }
  }
}

const Quantities::Probes& Quantities::probes() {
  if (!probes_)
    probes_ = {modest_moves(samples_, samples_.moves()), modest_moves(samples_, samples_.stray_moves())};
  return *probes_;
}

const std::vector<size_t>& Quantities::witnesses() {
  if (!witnesses_.empty()) return witnesses_;
  for (const Edge& edge : spread(probes().stray, 30)) witnesses_.push_back(edge.from);
  const std::vector<Edge>& moves = probes().in_play;
  for (size_t i = 0; i < 50 && !moves.empty(); ++i) {
    const Point& near = samples_.point(moves[samples_.random().below(moves.size())].to);
    model::State state = near.state;
    samples_.attempt([&] {
      for (size_t left = i % 2 == 0 ? 1 : std::min<size_t>(2 * state.cells.size() + 4, 200); left > 0; --left)
        survives([&] { samples_.random().mutate(samples_.rules(near.start), state, i % 4 < 2 ? 2 : 9); });
      witnesses_.push_back(samples_.add_stray(near.instance, std::move(state), near.start));
    });
  }
  return witnesses_;
}

Basis Quantities::basis_of(const Terms& terms, int cost) {
  Basis basis{{}, cost};
  for (const Term& term : terms) {
    const Column& own = column(term);
    spend(kRowEntry * static_cast<Work>(samples_.reached().size()));
    if (std::ranges::all_of(samples_.reached(), [&](size_t point) { return own.at(point).has_value(); }))
      basis.blocks.push_back({&own});
  }
  return basis;
}

}  // namespace pagoda::discover
