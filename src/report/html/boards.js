/* global html, svg, canvas, svgText, SQUARE */
/* exported drawBoard, drawCell, drawWeights, fitted, outlines, paletteFor, PALE_COLOURS, SHADE, FULL, EMPTY */

/**
 * @typedef {{name: string, columns: string[], rows: string[], partial: boolean, squares: string[],
 *            numbers: number[], absent: number[], lattice: string}} Grid
 * @typedef {{grid: Grid, covered: string, weights: Grid | null, legend: string}} Board
 *     `covered` is what a cell holds under a piece, if the moves place pieces
 * @typedef {{cells: number[], label: string, second: boolean}} Piece
 */

const FULL = '●';
const EMPTY = '·';
const PALE_COLOURS = ['#f3ead3', '#8fc1ea', '#f2b279', '#c9b6e4', '#9fd8c8', '#f0e27a', '#c4c9d1'];
const SHADE = '#35618f';
const MOST_COLOURS = 5;

/**
 * Where the cells of a grid lie. Columns and rows count from the top left, and may be off the grid, for labels.
 * @param {Grid} grid
 * @returns {{width: number, height: number, centre: (column: number, row: number) => {x: number, y: number}}}
 */
function layoutOf(grid) {
  const columns = grid.columns.length;
  const rows = Math.max(1, grid.rows.length);
  const rise = (Math.sqrt(3) / 2) * SQUARE;
  if (grid.lattice === 'hex') {
    const centre = (column = 0, row = 0) => ({x: (column + (rows - row) / 2) * SQUARE, y: (row + 2 / 3) * rise});
    return {width: (columns + (rows - 1) / 2) * SQUARE, height: (rows + 1 / 3) * rise, centre};
  }
  if (grid.lattice === 'triangles') {
    const centre = (column = 0, row = 0) => ({x: (column + 1) * SQUARE, y: (2 * row + 1) * rise});
    return {width: (columns + 1) * SQUARE, height: 2 * rows * rise, centre};
  }
  if (isCircle(grid)) {
    const radius = Math.max(1.3, (0.6 * columns) / Math.PI) * SQUARE;
    const middle = radius + SQUARE;
    const centre = (column = 0, row = 0) => {
      const angle = (2 * Math.PI * column) / columns;
      const distance = radius + 0.8 * row * SQUARE;
      return {x: middle + distance * Math.sin(angle), y: middle - distance * Math.cos(angle)};
    };
    return {width: 2 * middle, height: 2 * middle, centre};
  }
  const centre = (column = 0, row = 0) => ({x: (column + 0.5) * SQUARE, y: (row + 0.5) * SQUARE});
  return {width: columns * SQUARE, height: rows * SQUARE, centre};
}

/**
 * @param {Grid} grid
 * @returns {boolean}
 */
function isCircle(grid) {
  return grid.lattice === 'ring' && !grid.partial;
}

/**
 * An empty drawing with the grid's labels round it. A dashed edge is joined to the opposite one.
 * @param {Element} parent
 * @param {Grid} grid
 * @returns {SVGElement}
 */
function labelledBoard(parent, grid) {
  const left = 4 + 9 * Math.max(0, ...grid.rows.map((label) => label.length + 1));
  const top = grid.name ? 22 : 4;
  const {width, height, centre} = layoutOf(grid);
  const box = {left, top, width: left + width + (grid.partial ? 22 : 4), height: top + height + 24};
  const board = canvas(parent, `board ${grid.name}`, box);
  if (top > 4) svgText(board, width / 2, -12, grid.name, 14, 'label');
  grid.columns.forEach((label, column) => {
    const {x, y} = centre(column, isCircle(grid) ? 1 : grid.rows.length - 0.5);
    svgText(board, x, isCircle(grid) ? y : height + 13, label, fitted(label, 14), 'label');
  });
  grid.rows.forEach((label, row) => {
    const {x, y} = centre(0, row);
    svgText(board, grid.lattice === 'hex' ? x - SQUARE / 2 - 8 : -8, y, label, 14, 'label end');
  });
  if (grid.partial) svgText(board, width + 12, height + 13, '…', 14, 'label');
  if (grid.lattice === 'torus' || grid.lattice === 'cylinder') {
    const ends = grid.lattice === 'torus' ? `M0 -2h${width}M0 ${height + 2}h${width}` : '';
    svg(board, 'path', {d: `M-2 0v${height}M${width + 2} 0v${height}${ends}`, class: 'joined'});
  }
  return board;
}

/**
 * The font size at which a text fits a square.
 * @param {string} text
 * @param {number} largest
 * @returns {number}
 */
function fitted(text, largest) {
  return Math.min(largest, (1.5 * SQUARE) / [...text].length);
}

/**
 * @param {Element} board
 * @param {Grid} grid
 * @param {number} index
 * @param {Record<string, string>} attributes
 * @returns {{x: number, y: number}} its centre
 */
function drawCell(board, grid, index, attributes) {
  const column = index % grid.columns.length;
  const row = Math.floor(index / grid.columns.length);
  const {x, y} = layoutOf(grid).centre(column, row);
  /** @type {(corners: number, radius: number, middle: number) => {x: number, y: number}} */
  const drawPolygon = (corners, radius, middle) => {
    const angles = Array.from({length: corners}, (_, i) => (2 * Math.PI * i) / corners);
    const points = angles.map((angle) => `${x + radius * Math.sin(angle)},${middle - radius * Math.cos(angle)}`);
    svg(board, 'polygon', Object.assign({points: points.join(' ')}, attributes));
    return {x, y: middle};
  };
  if (grid.lattice === 'hex') return drawPolygon(6, SQUARE / Math.sqrt(3), y);
  if (grid.lattice === 'triangles') {
    const radius = ((column + grid.rows.length - row) % 2 === 1 ? 2 : -2) * (SQUARE / Math.sqrt(3));
    return drawPolygon(3, radius, y + radius / 4);
  }
  const square = {x: x - SQUARE / 2, y: y - SQUARE / 2, width: SQUARE, height: SQUARE};
  svg(board, 'rect', Object.assign(square, isCircle(grid) ? {rx: SQUARE / 2} : {}, attributes));
  return {x, y};
}

/**
 * A position, on the board's colouring if it has one.
 * @param {Element} parent
 * @param {Board} board
 * @param {string[]} squares
 * @param {number[]} changed
 * @param {Piece[]} pieces all that the play has placed
 * @returns {{drawing: SVGElement, cells: number[]}} with the squares that are part of the board
 */
function drawBoard(parent, {grid, covered, weights, legend}, squares, changed, pieces) {
  const box = html(parent, 'div', 'board');
  const drawing = labelledBoard(box, grid);
  const cells = [...squares.keys()].filter((index) =>
    !grid.absent.includes(index) && !(covered === EMPTY && grid.squares[index] === EMPTY));
  const palette = weights && paletteFor(cells.map((index) => weights.numbers[index]));
  const kinds = weights ? new Set(cells.map((index) => weights.squares[index])).size : 0;
  const underPieces = new Set(pieces.flatMap((piece) => piece.cells));
  for (const index of cells) {
    const {fill, ink} = weights && palette ? palette(weights.numbers[index]) : {fill: '', ink: ''};
    const {x, y} = drawCell(drawing, grid, index, fill ? {class: 'painted', fill} : {class: 'square'});
    if (underPieces.has(index)) continue;
    // Pale colours are too alike to stand alone.
    if (weights && kinds > 2 && kinds <= MOST_COLOURS) {
      const shift = covered ? 0 : 11;
      svgText(drawing, x - shift, y - shift, weights.squares[index], covered ? 14 : 12, ink);
    }
    if (covered === EMPTY) continue;
    const text = squares[index];
    if (text === FULL || (text === EMPTY && changed.includes(index))) {
      const r = (fill ? 0.26 : 0.32) * SQUARE;
      svg(drawing, 'circle', {cx: x, cy: y, r, class: `${text === FULL ? 'disc' : 'ghost'} ${ink}`});
    } else if (text !== EMPTY && text !== '.') {
      svgText(drawing, x, y, text, fitted(text, 22), ink);
    }
  }
  for (const piece of pieces) drawPiece(drawing, grid.columns.length, piece);
  if (!covered) for (const index of changed) drawCell(drawing, grid, index, {class: 'changed-square'});
  if (covered && changed.length) {
    const rows = Array.from({length: squares.length / grid.columns.length}, (_, y) =>
      grid.columns.map((_label, x) => (changed.includes(y * grid.columns.length + x) ? 0 : -1)));
    svg(drawing, 'path', {d: outlines(rows), class: 'latest'});
  }
  if (legend) html(box, 'p', 'aside', legend);
  if (weights && palette) {
    const isOfBools = squares.every((text) => text === FULL || text === EMPTY || !text);
    const counted = cells.filter((index) => (covered ? squares[index] !== covered : squares[index] === FULL));
    drawKey(box, weights, cells, isOfBools && !grid.partial ? counted : null, covered ? 'Uncovered: ' : `With ${FULL}: `);
  }
  return {drawing, cells};
}

/**
 * @param {Element} drawing
 * @param {number} columns
 * @param {Piece} piece
 */
function drawPiece(drawing, columns, {cells, label, second}) {
  const inset = 7;
  const side = SQUARE - 2 * inset;
  const group = svg(drawing, 'g', {class: second ? 'piece second' : 'piece'});
  const corners = cells.map((index) => ({x: (index % columns) * SQUARE, y: Math.floor(index / columns) * SQUARE}));
  // The first pass leaves a rim, which parts a piece from any colour under it.
  for (const layer of ['rim', '']) {
    cells.forEach((index, i) => {
      const square = {x: corners[i].x + inset, y: corners[i].y + inset, rx: 5, class: layer};
      const joinsRight = (index + 1) % columns !== 0 && cells.includes(index + 1);
      const joinsDown = cells.includes(index + columns);
      const isBlock = joinsRight && joinsDown && cells.includes(index + columns + 1);
      svg(group, 'rect', {...square, width: side + (joinsRight ? SQUARE : 0), height: side + (isBlock ? SQUARE : 0)});
      if (joinsDown) svg(group, 'rect', {...square, width: side, height: side + SQUARE});
    });
  }
  for (const {x, y} of corners) svgText(group, x + SQUARE / 2, y + SQUARE / 2, label, 14, 'strong-ink');
}

/**
 * What the colours mean: "30 against 32, of weight 1 and -1".
 * @param {Element} parent
 * @param {Grid} weights
 * @param {number[]} cells of the board
 * @param {number[] | null} counted those of them to count, if any
 * @param {string} opening says which those are
 */
function drawKey(parent, weights, cells, counted, opening) {
  const key = html(parent, 'p', 'key');
  const numbers = cells.map((index) => weights.numbers[index]);
  const distinct = [...new Set(numbers)].sort((a, b) => b - a);
  if (distinct.length > MOST_COLOURS) {
    key.append('The darker a cell, the more it counts.');
    return;
  }
  const texts = distinct.map((weight) => weights.squares[cells[numbers.indexOf(weight)]]);
  key.append(counted ? opening : 'Weights: ');
  distinct.forEach((weight, i) => {
    if (i > 0) key.append(counted && distinct.length === 2 ? ' against ' : ', ');
    const part = html(key, 'span');
    html(part, 'span', 'swatch').style.background = paletteFor(numbers)(weight).fill;
    part.append(counted ? String(counted.filter((index) => weights.numbers[index] === weight).length) : texts[i]);
  });
  if (counted) key.append(`, of weight ${texts.slice(0, -1).join(', ')}${texts.length > 1 ? ' and ' : ''}${texts[texts.length - 1]}`);
}

/**
 * The borders between squares that have different numbers, as a path.
 * @param {number[][]} rows
 * @returns {string}
 */
function outlines(rows) {
  /** @type {(x: number, y: number) => number} */
  const at = (x, y) => (rows[y] && x in rows[y] ? rows[y][x] : -1);
  let path = '';
  for (let y = 0; y <= rows.length; ++y) {
    for (let x = 0; x <= rows[0].length; ++x) {
      if (at(x, y) !== at(x - 1, y)) path += `M${x * SQUARE} ${y * SQUARE}v${SQUARE}`;
      if (at(x, y) !== at(x, y - 1)) path += `M${x * SQUARE} ${y * SQUARE}h${SQUARE}`;
    }
  }
  return path;
}

/**
 * Two weights make a chessboard, a few get a colour each, and many get a scale from light to dark.
 * @param {number[]} weights
 * @returns {(weight: number) => {fill: string, ink: string}}
 */
function paletteFor(weights) {
  const distinct = [...new Set(weights)].sort((a, b) => a - b);
  return (weight) => {
    const rank = distinct.indexOf(weight);
    if (distinct.length === 2 && rank === 1) return {fill: SHADE, ink: 'light-ink'};
    if (distinct.length <= MOST_COLOURS) return {fill: PALE_COLOURS[rank], ink: 'dark-ink'};
    const lightness = 96 - 68 * Math.pow(rank / (distinct.length - 1), 1.5);
    return {fill: `hsl(210, 62%, ${lightness}%)`, ink: lightness < 52 ? 'light-ink' : 'dark-ink'};
  };
}

/**
 * @param {Element} parent
 * @param {Grid} grid
 */
function drawWeights(parent, grid) {
  const board = labelledBoard(parent, grid);
  const palette = paletteFor(grid.numbers.filter((_, index) => grid.squares[index]));
  grid.squares.forEach((text, index) => {
    if (!text) return;
    const {fill, ink} = palette(grid.numbers[index]);
    const {x, y} = drawCell(board, grid, index, {class: 'painted', fill});
    svgText(board, x, y, text, fitted(text + ' ', 16), ink);
  });
  const cells = [...grid.squares.keys()].filter((index) => grid.squares[index]);
  drawKey(parent, grid, cells, grid.partial ? null : cells, 'Cells: ');
}
