/* global html, svg, canvas, svgText, liveLine, rove */
/* exported drawSigns */

/** @typedef {{x: string, y: string, columns: string[], rows: string[], signs: string, notes: string[]}} Signs */

/** @type {Record<string, string>} */
const SIGN_CLASSES = {'-': 'sign-lost', '=': 'sign-drawn', '+': 'sign-won', '?': 'sign-won'};
/** A smaller square has no room for its sign. */
const SMALLEST_SIGNED_SQUARE = 14;

/**
 * One number's signs, in bands.
 * @param {Element} parent
 * @param {Signs} table
 * @returns {(HTMLElement | null)[]}
 */
function drawSignRow(parent, table) {
  const band = html(parent, 'div', 'band');
  band.style.setProperty('--digits', String(Math.max(...table.columns.map((label) => label.length))));
  const squares = table.columns.map((label, i) => {
    const square = html(band, 'div');
    const sign = table.signs[i];
    html(square, 'span', SIGN_CLASSES[sign] || '', sign.replace('-', '−'));
    html(square, 'small', '', label);
    return sign === ' ' ? null : square;
  });
  const columns = () => getComputedStyle(band).gridTemplateColumns.split(' ').length;
  rove(band, `won and lost values of ${table.x}`, squares, columns);
  return squares;
}

/**
 * @param {Element} parent
 * @param {Signs} table
 * @param {number} side of a square
 * @returns {(SVGElement | null)[]}
 */
function drawSignGrid(parent, table, side) {
  const [across, down] = [table.columns.length, table.rows.length];
  /** @type {(labels: string[]) => number} */
  const widthOf = (labels) => 9 * Math.max(...labels.map((label) => label.length));
  const left = 12 + widthOf(table.rows);
  const width = Math.max(across * side + 12, widthOf([table.x, table.y]));
  const board = canvas(parent, '', {left, top: 26, width: left + width, height: down * side + 68});
  /** @type {(label: string, room: number) => boolean} */
  const isShown = (label, room) => Number(label) % ([1, 5, 10, 20].find((every) => every * side >= room) || 50) === 0;
  table.columns.forEach((label, column) => {
    if (isShown(label, widthOf(table.columns) + 2)) svgText(board, (column + 0.5) * side, down * side + 12, label, 13, 'label');
  });
  table.rows.forEach((label, row) => {
    if (isShown(label, 18)) svgText(board, -6, (row + 0.5) * side, label, 13, 'label end');
  });
  svgText(board, width - 12, down * side + 31, table.x, 15, 'end');
  svgText(board, 2 - left, -14, table.y, 15, 'start');
  const squares = [...table.signs].map((sign, i) => {
    if (sign === ' ') return null;
    const [x, y] = [(i % across) * side, Math.floor(i / across) * side];
    const square = svg(board, 'rect', {x, y, width: side, height: side, class: SIGN_CLASSES[sign]});
    if (side >= SMALLEST_SIGNED_SQUARE) {
      svgText(board, x + side / 2, y + side / 2, sign.replace('-', '−'), Math.min(side, 20), '-='.includes(sign) ? 'strong-ink' : 'label');
    } else if ('=?'.includes(sign)) {
      square.setAttribute('rx', String(side / 2));
    }
    return square;
  });
  // Later squares would cover the outline of the one that has the focus.
  const cursor = svg(board, 'rect', {width: 0, height: side, class: 'cursor'});
  board.parentElement?.addEventListener('focusin', ({target}) => {
    if (!(target instanceof SVGRectElement)) return;
    for (const name of ['x', 'y', 'width']) cursor.setAttribute(name, target.getAttribute(name) || '');
  });
  rove(board, `won and lost values of ${table.x} and ${table.y}`, squares, () => across, (down - 1) * across);
  return squares;
}

/**
 * The + and - table. A square that is pointed at, tapped or given the focus tells its details.
 * @param {HTMLElement} figure
 * @param {Signs} table
 */
function drawSigns(figure, table) {
  const across = table.columns.length;
  const side = Math.max(6, Math.min(38, Math.floor(620 / Math.max(across, table.rows.length))));
  /** @type {(HTMLElement | SVGElement | null)[]} */
  const squares = table.y ? drawSignGrid(figure, table, side) : drawSignRow(figure, table);
  const line = liveLine(figure, 'Choose a square to see its distance and its winning moves.');
  /** @type {(i: number) => string} */
  const nameOf = (i) => `${table.x} = ${table.columns[i % across]}${table.y ? `, ${table.y} = ${table.rows[Math.floor(i / across)]}` : ''}`;
  squares.forEach((square, i) => square && square.setAttribute('aria-label', nameOf(i)));
  /** @type {(event: Event) => void} */
  const tell = ({target}) => {
    const i = target instanceof Element ? squares.findIndex((square) => square && square.contains(target)) : -1;
    if (i < 0) return;
    line.textContent = `${nameOf(i)}: ${table.notes[i]}`;
    line.classList.add('pinned');
  };
  for (const type of ['focusin', 'click', 'mousemove']) figure.addEventListener(type, tell);

  const isSigned = !table.y || side >= SMALLEST_SIGNED_SQUARE;
  const legend = isSigned ? ['−: the player to move loses', '+: that player wins'] : ['Filled: the player to move loses', 'blank: that player wins'];
  if (table.signs.includes('=')) legend.push(`${isSigned ? '=' : 'a disc'}: drawn`);
  if (table.signs.includes('?')) legend.push(`${isSigned ? '?' : 'a ring'}: hidden by a search window`);
  if (!table.y) legend.push(`under each sign is ${table.x}`);
  html(figure, 'p', 'aside', `${legend.join('; ')}.`);
}
