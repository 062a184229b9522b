/* global svg, canvas, svgText, fitted, outlines, paletteFor, PALE_COLOURS, SHADE, SQUARE */
/* exported drawTiling */

/** @typedef {{tiles: number[][], marks: string[][]}} Tiling */

/**
 * Gives each tile the first colour that no neighbour has yet.
 * @param {number[][]} tiles
 * @returns {Map<number, number>}
 */
function tileColours(tiles) {
  /** @type {Map<number, number[]>} */
  const neighbours = new Map();
  tiles.forEach((row, y) => row.forEach((tile, x) => {
    const near = [row[x - 1], row[x + 1], (tiles[y - 1] || [])[x], (tiles[y + 1] || [])[x]];
    neighbours.set(tile, near.concat(neighbours.get(tile) || []));
  }));
  /** @type {Map<number, number>} */
  const colours = new Map();
  neighbours.delete(-1);
  for (const [tile, near] of neighbours) {
    const taken = near.map((other) => colours.get(other));
    colours.set(tile, Math.max(0, PALE_COLOURS.findIndex((_, colour) => !taken.includes(colour))));
  }
  return colours;
}

/**
 * @param {Element} parent
 * @param {Tiling} tiling
 */
function drawTiling(parent, {tiles, marks}) {
  const rows = tiles.length ? tiles : marks.map((row) => row.map((mark) => (mark ? 0 : -1)));
  const columns = rows[0].length;
  const box = {left: 2, top: 2, width: columns * SQUARE + 4, height: rows.length * SQUARE + 4};
  const board = canvas(parent, tiles.length ? 'a tiling' : 'the board', box);
  const colours = tileColours(tiles);
  const weigh = paletteFor(marks.flat().filter((mark) => /\d/.test(mark)).map(Number));
  /** @type {Record<string, string>} */
  const fills = {'█': SHADE, '░': PALE_COLOURS[0], '·': '#e3e3e0', A: PALE_COLOURS[2], b: PALE_COLOURS[1]};
  // One path for each colour keeps a board of many thousand cells quick to draw.
  /** @type {Map<string, string>} */
  const paths = new Map();
  const areas = svg(board, 'g', {class: tiles.length ? '' : 'painted'});
  rows.forEach((row, y) => row.forEach((tile, x) => {
    if (tile < 0) return;
    const mark = marks.length ? marks[y][x] : '';
    const plain = mark ? fills[tiles.length ? '·' : mark] : PALE_COLOURS[colours.get(tile) || 0];
    const {fill, ink} = plain ? {fill: plain, ink: 'dark-ink'} : weigh(Number(mark));
    paths.set(fill, `${paths.get(fill) || ''}M${x * SQUARE} ${y * SQUARE}h${SQUARE}v${SQUARE}h${-SQUARE}z`);
    if (/\w/.test(mark)) svgText(board, (x + 0.5) * SQUARE, (y + 0.5) * SQUARE, mark, fitted(mark, 18), ink);
  }));
  for (const [fill, d] of paths) svg(areas, 'path', {d, fill});
  svg(board, 'path', {d: outlines(rows), class: 'outline'});
}
