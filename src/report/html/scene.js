/* global html, drawBoard */
/* exported pictureOf, changedSquares, drawBoards, drawReadings, captionOf, drawMoveTable, revealChange */

/**
 * What scene.cpp writes. A packed picture has each board's changes, as pairs of a square and a mark, and then
 * its variables and its quantities.
 * @typedef {{name: string, text: string, number: number | null}} Reading
 * @typedef {{boards: Board[], marks: string[], readings: Reading[], subjects: string[],
 *            pictures: [number[][], number[], number[]][]}} Scene
 * @typedef {{squares: string[][], variables: Reading[], quantities: Reading[]}} Picture
 * @typedef {{step: number, move: string, mover: string, picture: Picture}} Frame
 */

/**
 * @param {Scene} scene
 * @param {number} index
 * @returns {Picture}
 */
function pictureOf({boards, marks, readings, pictures}, index) {
  const [changes, variables, quantities] = pictures[index];
  const squares = boards.map(({grid}, which) => {
    const texts = [...grid.squares];
    for (let i = 0; i < changes[which].length; i += 2) texts[changes[which][i]] = marks[changes[which][i + 1]];
    return texts;
  });
  return {squares, variables: variables.map((i) => readings[i]), quantities: quantities.map((i) => readings[i])};
}

/**
 * @param {Picture} before
 * @param {Picture} after
 * @param {number} which board
 * @returns {number[]}
 */
function changedSquares(before, after, which) {
  return [...after.squares[which].keys()].filter((i) => after.squares[which][i] !== before.squares[which][i]);
}

/**
 * The picture before a frame's move; its own, at the start or where a long play is cut.
 * @param {Frame[]} frames
 * @param {number} index
 * @returns {Picture}
 */
function pictureBefore(frames, index) {
  return frames[index > 0 && frames[index - 1].step === frames[index].step - 1 ? index - 1 : index].picture;
}

/**
 * @param {Element} parent
 * @param {Scene} scene
 * @param {Frame[]} frames
 * @param {number} index of the one to draw
 * @returns {{drawing: SVGElement, cells: number[]}[]}
 */
function drawBoards(parent, scene, frames, index) {
  const played = frames.slice(0, index + 1);
  return scene.boards.map((board, which) => {
    /** @type {(i: number) => number[]} */
    const changed = (i) => changedSquares(pictureBefore(frames, i), frames[i].picture, which);
    const pieces = (board.covered ? played.slice(1) : []).map(({step, mover}) =>
      ({cells: changed(step), label: String(step), second: mover !== frames[1].mover}));
    // Games from several starts share a scene, and each has its own holes.
    const grid = {...board.grid, squares: frames[0].picture.squares[which]};
    return drawBoard(parent, {...board, grid}, frames[index].picture.squares[which], changed(index), pieces);
  });
}

/**
 * @param {Element} parent
 * @param {Frame[]} frames
 * @param {number} index
 */
function drawReadings(parent, frames, index) {
  const before = pictureBefore(frames, index);
  const line = html(parent, 'div', 'readings');
  for (const part of /** @type {const} */ (['variables', 'quantities'])) {
    for (const reading of frames[index].picture[part]) {
      const item = html(line, 'span');
      html(item, 'code', '', reading.name);
      // After `a == b`, or before words, a `=` would be hard to read.
      const isWordy = part === 'quantities' && (/[=<>]/.test(reading.name) || /^[a-z]/i.test(reading.text));
      html(item, 'span', before[part].includes(reading) ? '' : 'changed', `${isWordy ? ':' : ' ='} ${reading.text}`);
      line.append(' ');
    }
  }
}

/**
 * @param {Frame} frame
 * @returns {string}
 */
function captionOf({step, move, mover}) {
  return step === 0 ? move[0].toUpperCase() + move.slice(1) : `${mover ? `${mover} plays ` : ''}${move}`;
}

/**
 * A whole play, with what each move did to the variables and where it left the quantities.
 * @param {Element} parent
 * @param {Frame[]} frames
 */
function drawMoveTable(parent, frames) {
  const names = [...new Set(frames.flatMap(({picture}) => picture.quantities.map(({name}) => name)))];
  const hasVariables = frames.some(({picture}) => picture.variables.length);
  const table = html(html(parent, 'div', 'scroll'), 'table', 'move-table');
  const head = html(html(table, 'thead'), 'tr');
  for (const name of ['no.', 'move', ...(hasVariables ? ['sets'] : []), ...names]) html(head, 'th', '', name);
  const body = html(table, 'tbody');
  frames.forEach((frame, index) => {
    const before = pictureBefore(frames, index);
    if (index > 0 && before === frame.picture) {
      html(html(body, 'tr'), 'td', 'aside', `${frame.step - frames[index - 1].step - 1} moves are left out`).colSpan = head.cells.length;
    }
    const row = html(body, 'tr');
    html(row, 'td', '', frame.step ? String(frame.step) : '');
    html(row, 'td', '', `${frame.mover ? `${frame.mover}: ` : ''}${frame.move}`);
    const set = frame.picture.variables.filter((reading) => before === frame.picture || !before.variables.includes(reading));
    if (hasVariables) html(row, 'td', '', set.map(({name, text}) => `${name} = ${text}`).join(', '));
    for (const name of names) {
      const reading = frame.picture.quantities.find((each) => each.name === name);
      html(row, 'td', reading && !before.quantities.includes(reading) ? 'changed' : '', reading ? reading.text : '');
    }
  });
}

/**
 * Scrolls boards that are wider than the page, so that the last move shows.
 * @param {Element} boards
 */
function revealChange(boards) {
  for (const frame of boards.querySelectorAll('.scroll')) {
    const mark = frame.querySelector('.changed-square, .latest');
    if (!mark) continue;
    const [outer, inner] = [frame.getBoundingClientRect(), mark.getBoundingClientRect()];
    if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}
