/* global html, liveLine, rove, pictureOf, changedSquares, drawBoards, drawCell, drawMoveTable, drawPlots,
   drawReadings, revealChange, FULL, EMPTY */
/* exported drawGame */

/**
 * What game_figure.cpp writes: a graph, so no rule is known here. A round is a move and a position for each ply,
 * the reader's first, and then perhaps an excuse. A position has its rounds and a remark. Texts are in `words`.
 * @typedef {{start: number, lead: number[], reader: string, page: string, few: boolean, label: string}} Opening
 * @typedef {{scene: Scene, words: string[], positions: [number[][], number][], openings: Opening[]}} Game
 * @typedef {{round: number[], name: string, squares: string[]}} Choice with the squares that the move changes
 */

/** A game in progress. */
class Match {
  /**
   * @param {Game} game
   * @param {Opening} opening
   */
  constructor(game, opening) {
    this.game = game;
    this.opening = opening;
    this.rounds = [opening.lead];
  }

  /** @returns {(Frame & {position: number, round: number})[]} */
  frames() {
    const {scene, words} = this.game;
    const {start, reader, page} = this.opening;
    const frames = [{step: 0, move: 'start', mover: '', picture: pictureOf(scene, start), position: start, round: 0}];
    this.rounds.forEach((plies, round) => {
      for (let i = 0; i + 1 < plies.length; i += 2) {
        const mover = round > 0 && i === 0 ? reader : page;
        const position = plies[i + 1];
        frames.push({step: frames.length, move: words[plies[i]], mover, picture: pictureOf(scene, position), position, round});
      }
    });
    return frames;
  }

  /** @returns {{choices: Choice[], remark: string}} */
  prospect() {
    const {scene, words, positions} = this.game;
    const last = this.rounds[this.rounds.length - 1];
    if (last.length % 2 === 1) return {choices: [], remark: words[last[last.length - 1]]};
    const here = last.length ? last[last.length - 1] : this.opening.start;
    const [rounds, remark] = positions[here];
    const before = pictureOf(scene, here);
    const choices = rounds.map((round) => {
      const after = pictureOf(scene, round[1]);
      const squares = scene.boards.flatMap((_, which) => changedSquares(before, after, which).map((i) => `${which}/${i}`));
      return {round, name: words[round[0]], squares};
    });
    return {choices, remark: words[remark]};
  }
}

/**
 * What a click on a square comes to. It plays a move that no other shares the chosen squares with; and a square
 * that is chosen again plays the smallest move that has them, or else is let go.
 * @param {Choice[]} choices
 * @param {string[]} chosen the squares so far
 * @param {string} square
 * @returns {{chosen: string[], move?: Choice}}
 */
function pick(choices, chosen, square) {
  const isRepeated = chosen.includes(square);
  const wanted = isRepeated ? chosen : [...chosen, square];
  const fitting = choicesWith(choices, wanted);
  if (!fitting.length) return chosen.length ? pick(choices, [], square) : {chosen: []};
  const least = Math.min(...fitting.map(({squares}) => squares.length));
  const moves = isRepeated ? fitting.filter(({squares}) => squares.length === least) : fitting;
  if (moves.length === 1) return {chosen: [], move: moves[0]};
  return {chosen: isRepeated ? chosen.filter((other) => other !== square) : wanted};
}

/**
 * @param {Choice[]} choices
 * @param {string[]} chosen
 * @returns {Choice[]}
 */
function choicesWith(choices, chosen) {
  return choices.filter(({squares}) => chosen.every((square) => squares.includes(square)));
}

/**
 * @param {Grid} grid
 * @param {number} index
 * @param {string} text
 * @returns {string} for a screen reader
 */
function squareLabel({name, columns, rows}, index, text) {
  const place = [columns[index % columns.length], ...(rows.length ? [rows[Math.floor(index / columns.length)]] : [])];
  const content = text === FULL ? (name ? 'true' : 'occupied') : text === EMPTY ? (name ? 'false' : 'empty') : text;
  return `${name} ${place.join(', ')}: ${content}`.trim();
}

/** The reader's side of a game: the boards, the list of moves, undo and restart. */
class GameView {
  /**
   * @param {HTMLElement} figure
   * @param {Game} game
   */
  constructor(figure, game) {
    this.game = game;
    this.match = new Match(game, game.openings[0]);
    /** @type {string[]} */
    this.chosen = [];
    /** @type {Map<string, SVGElement>} */
    this.targets = new Map();

    const controls = html(figure, 'div', 'controls');
    this.undo = html(controls, 'button', 'undo', 'Undo');
    this.undo.addEventListener('click', () => this.takeBack(1, 'Undone.'));
    this.restart = html(controls, 'button', 'restart', 'Restart');
    this.restart.addEventListener('click', () => this.takeBack(Infinity, 'Restarted.'));
    if (game.openings.length > 1) this.addOpenings(controls);
    const stage = html(figure, 'div', 'stage');
    this.boards = html(stage, 'div', 'boards');
    if (!game.scene.boards.length) this.boards.remove();
    const side = html(stage, 'div', 'side');
    this.status = liveLine(side);
    this.list = html(side, 'div');
    this.plots = html(side, 'div');
    this.record = html(figure, 'div', 'record');
    figure.addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && this.chosen.length) this.choose([], 'No square is chosen.');
    });
    this.show();
  }

  /** @param {HTMLElement} controls */
  addOpenings(controls) {
    const {openings} = this.game;
    const select = html(controls, 'select');
    select.setAttribute('aria-label', 'the game to play');
    /** @type {(key: 'reader' | 'label' | 'few') => boolean} */
    const varies = (key) => openings.some((opening) => opening[key] !== openings[0][key]);
    const byLabel = new Intl.Collator('en', {numeric: true});
    for (const opening of [...openings].sort((a, b) => byLabel.compare(a.label, b.label))) {
      const parts = [varies('label') && `from ${opening.label}`, varies('reader') && `as ${opening.reader}`,
        varies('few') && (opening.few ? 'few moves, many turns' : 'all moves, few turns')];
      select.add(new Option(parts.filter(Boolean).join(', '), String(openings.indexOf(opening))));
    }
    select.value = '0';
    select.addEventListener('change', () => {
      this.match = new Match(this.game, openings[Number(select.value)]);
      this.show();
    });
  }

  /**
   * @param {number} rounds
   * @param {string} news
   */
  takeBack(rounds, news) {
    this.match.rounds.length = Math.max(1, this.match.rounds.length - rounds);
    this.show(news);
  }

  /** @param {Choice} choice */
  play(choice) {
    const wasInList = this.list.contains(document.activeElement);
    this.match.rounds.push(choice.round);
    this.show();
    if (wasInList) (this.list.querySelector('button') || this.undo).focus({preventScroll: true});
  }

  /** @param {string} news */
  show(news = '') {
    const {scene} = this.game;
    const frames = this.match.frames();
    const {choices, remark} = this.match.prospect();
    for (const button of [this.undo, this.restart]) button.setAttribute('aria-disabled', String(this.match.rounds.length === 1));
    this.showBoards(frames);
    this.choose([], '');
    this.status.replaceChildren();
    if (news) html(this.status, 'div', '', news);
    const {reader} = this.match.opening;
    for (const {step, move, mover} of frames.filter(({round}) => round === this.match.rounds.length - 1)) {
      const deed = mover === reader ? `You play ${move}.` : `${mover} plays ${move}.`;
      html(this.status, 'div', 'move', step > 0 ? deed : reader ? `You are ${reader}.` : 'The start.');
      drawReadings(this.status, frames, step);
    }
    html(this.status, 'strong', '', `${choices.length ? 'Your move. ' : ''}${remark}`);
    for (const part of [this.plots, this.record]) part.replaceChildren();
    if (!reader) drawPlots(this.plots, scene.subjects, frames, frames.length - 1);
    if (frames.length > 1) drawMoveTable(this.record, frames);
  }

  /** @param {ReturnType<Match['frames']>} frames */
  showBoards(frames) {
    const {scene} = this.game;
    const [focused] = [...this.targets].find(([, target]) => target === document.activeElement) || [''];
    const last = frames[frames.length - 1];
    const own = frames.find(({round}) => round > 0 && round === last.round);
    this.boards.replaceChildren();
    this.targets.clear();
    drawBoards(this.boards, scene, frames, frames.length - 1).forEach(({drawing, cells}, which) => {
      const {grid, covered} = scene.boards[which];
      // The board shows the page's reply; the reader's own move is marked too.
      if (own && own !== last && !covered) {
        for (const index of changedSquares(frames[own.step - 1].picture, own.picture, which)) drawCell(drawing, grid, index, {class: 'own-square'});
        if (which === 0) html(/** @type {Element} */ (drawing.closest('.board')), 'p', 'aside', 'Dashed: your move; solid: the reply.');
      }
      const targets = last.picture.squares[which].map((text, index) => {
        if (!cells.includes(index)) return null;
        drawCell(drawing, grid, index, {class: 'target', 'aria-label': squareLabel(grid, index, text)});
        const target = /** @type {SVGElement} */ (drawing.lastElementChild);
        target.addEventListener('click', () => this.click(`${which}/${index}`));
        this.targets.set(`${which}/${index}`, target);
        return target;
      });
      rove(drawing, `board ${grid.name}`, targets, () => grid.columns.length);
    });
    this.targets.get(focused)?.focus({preventScroll: true});
    revealChange(this.boards);
  }

  /** @param {string} square */
  click(square) {
    const {choices} = this.match.prospect();
    if (!choices.length) return;
    const {chosen, move} = pick(choices, this.chosen, square);
    if (move) return this.play(move);
    const fitting = choicesWith(choices, chosen).length;
    if (chosen.length) return this.choose(chosen, `${fitting} moves change ${chosen.length > 1 ? 'these squares' : 'this square'}.`);
    this.choose([], this.chosen.includes(square) ? 'No square is chosen.' : 'None of the moves on offer changes that square.');
  }

  /**
   * Narrows the list to the moves that change these squares.
   * @param {string[]} chosen
   * @param {string} news
   */
  choose(chosen, news) {
    const wasInList = this.list.contains(document.activeElement);
    this.chosen = chosen;
    const {choices} = this.match.prospect();
    const fitting = choicesWith(choices, chosen);
    const open = new Set(fitting.flatMap(({squares}) => squares));
    for (const [square, target] of this.targets) {
      target.setAttribute('aria-pressed', String(chosen.includes(square)));
      target.classList.toggle('open', open.has(square));
      target.classList.toggle('hinted', open.has(square) && (chosen.length > 0 || this.match.opening.few || 2 * open.size <= this.targets.size));
    }
    this.status.querySelector('em')?.remove();
    if (news) html(this.status, 'em', '', ` ${news}`);
    this.list.replaceChildren();
    if (!fitting.length) return;
    const again = pick(choices, chosen, chosen[0]).move;
    const more = `Choose another square${chosen.length && again ? `, the same again for ${again.name},` : ''} or a move:`;
    html(this.list, 'p', 'aside', chosen.length ? more : open.size ? 'Choose the squares to change, or a move:' : 'Choose a move:');
    const box = html(this.list, 'div', 'choices');
    const buttons = fitting.map((choice) => this.addChoice(box, choice));
    rove(box, 'your moves', buttons, () => 1);
    if (wasInList && news) buttons[0].focus();
  }

  /**
   * @param {HTMLElement} box
   * @param {Choice} choice
   * @returns {HTMLElement}
   */
  addChoice(box, choice) {
    const button = html(box, 'button', '', choice.name);
    button.addEventListener('click', () => this.play(choice));
    for (const [type, isOn] of Object.entries({mouseenter: true, focus: true, mouseleave: false, blur: false})) {
      button.addEventListener(type, () => {
        for (const [square, target] of this.targets) target.classList.toggle('preview', isOn && choice.squares.includes(square));
      });
    }
    return button;
  }
}

/**
 * @param {HTMLElement} figure
 * @param {Game} game
 */
function drawGame(figure, game) {
  new GameView(figure, game);
}
