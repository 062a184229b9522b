/* global html, svg, canvas, svgText, FULL, EMPTY */
/* exported drawPlot, drawSigns, drawGraph */

/**
 * One quantity along a play.
 * @param {Element} parent
 * @param {string} name
 * @param {number[]} values
 * @param {number} current
 */
function drawPlot(parent, name, values, current) {
  const [width, height] = [270, 70];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const plot = canvas(parent, `${name} along the play`, {left: 62, top: 28, width: width + 74, height: height + 40});
  /** @type {(value: number) => number} */
  const y = (value) => (high === low ? height / 2 : (height * (high - value)) / (high - low));
  /** @type {(index: number) => number} */
  const x = (index) => (width * index) / (values.length - 1);
  svgText(plot, width / 2, -18, `${name}, move by move`, 12, 'label');
  for (const level of new Set([low, high])) {
    svg(plot, 'line', {x1: 0, x2: width, y1: y(level), y2: y(level), class: 'axis'});
    svgText(plot, -10, y(level), String(Number(level.toPrecision(4))), 12, 'label end');
  }
  svg(plot, 'polyline', {points: values.map((value, i) => `${x(i)},${y(value)}`).join(' '), class: 'curve'});
  if (values.length <= 50) values.forEach((value, i) => svg(plot, 'circle', {cx: x(i), cy: y(value), r: 2.5, class: 'point'}));
  svg(plot, 'circle', {cx: x(current), cy: y(values[current]), r: 6, class: 'point current'});
}

/**
 * The + and - table. One coordinate is wrapped into bands.
 * @param {Element} parent
 * @param {Signs} table
 */
function drawSigns(parent, table) {
  const flat = table.y !== '';
  const across = flat ? table.columns.length : Math.min(24, table.columns.length);
  const count = flat ? table.signs.length : Math.min(table.signs.length, 8 * across);
  const down = Math.ceil(count / across);
  const side = flat ? Math.max(5, Math.min(38, Math.floor(620 / Math.max(across, down)))) : 32;
  const pitch = flat ? side : side + 28;
  const box = {left: flat ? 40 : 2, top: flat ? 24 : 2, width: across * side + 110, height: down * pitch + (flat ? 50 : 0)};
  const board = canvas(parent, 'won and lost positions', box);
  const sparse = side < 20;
  /** @type {(label: string) => boolean} */
  const isShown = (label) => !sparse || Number(label) % (side < 8 ? 10 : 5) === 0;
  for (let i = 0; i < count; ++i) {
    const [column, row] = [i % across, Math.floor(i / across)];
    const [x, y] = [column * side, row * pitch];
    const xLabel = table.columns[flat ? column : i];
    if ((!flat || row === down - 1) && isShown(xLabel)) svgText(board, x + side / 2, y + side + 12, xLabel, 12, 'label');
    if (flat && column === 0 && isShown(table.rows[row])) svgText(board, -8, y + side / 2, table.rows[row], 12, 'label end');
    const sign = table.signs[i];
    if (sign === ' ') continue;
    const kind = sign === '-' ? 'sign-lost' : sign === '=' ? 'sign-drawn' : 'square';
    const square = svg(board, 'g');
    svg(square, 'title').textContent = `${table.x} = ${xLabel}${flat ? `, ${table.y} = ${table.rows[row]}` : ''}: ${table.notes[i]}`;
    svg(square, 'rect', {x, y, width: side, height: side, class: kind, 'stroke-width': sparse ? 0.5 : 1});
    if (sparse && sign === '+') continue;
    svgText(square, x + side / 2, y + side / 2, sign.replace('-', '−'), Math.min(side, 20), kind === 'square' ? 'label' : 'strong-ink');
  }
  svgText(board, across * side + 26, (flat ? down * side : side) + 12, table.x, 15);
  if (flat) svgText(board, -14, -13, table.y, 15);
  const legend = [`− the player to move loses`, `${sparse ? 'blank' : '+'}: that player wins`];
  if (table.signs.includes('=')) legend.push('=: drawn');
  if (table.signs.includes('?')) legend.push('?: hidden by a search window');
  html(parent, 'p', 'aside', legend.join('; ').replace('− ', '−: ') + '.');
}

/**
 * Each node's layer: its longest distance from a start or, if there is a cycle, its shortest.
 * @param {Graph} graph
 * @returns {number[]}
 */
function layersOf({nodes, starts, arrows}) {
  const longest = nodes.map(() => 0);
  for (let round = 0; round <= nodes.length; ++round) {
    const late = arrows.filter(({from, to}) => from !== to && longest[to] <= longest[from]);
    if (!late.length) return longest;
    for (const {from, to} of late) longest[to] = Math.max(longest[to], longest[from] + 1);
  }
  /** @type {number[]} */
  const shortest = nodes.map((_, node) => (node < starts ? 0 : Infinity));
  for (const {from, to} of arrows) shortest[to] = Math.min(shortest[to], shortest[from] + 1);
  return shortest;
}

/**
 * A position in a few short lines.
 * @param {GraphNode} node
 * @returns {string[]}
 */
function nodeLines({picture, turn, sign}) {
  const lines = picture.grids.flatMap(({squares, columns}) =>
    Array.from({length: squares.length / columns.length}, (_, row) =>
      squares.slice(row * columns.length, (row + 1) * columns.length)
        .map((text) => (text === FULL ? '■' : text === EMPTY ? '□' : text)).join(' ')));
  const values = picture.variables.map(({text}) => text).join(', ');
  return [...lines, values, turn, sign.replace('-', '−')].filter((line) => line);
}

/**
 * @param {Element} parent
 * @param {Graph} graph
 */
function drawGraph(parent, graph) {
  const texts = graph.nodes.map(nodeLines);
  const width = 14 + 7.4 * Math.max(...texts.flat().map((line) => [...line].length));
  const height = 8 + 13 * Math.max(...texts.map((lines) => lines.length));
  const layers = layersOf(graph);
  const sizes = layers.map((layer) => layers.filter((other) => other === layer).length);
  const [pitchX, pitchY] = [width + 20, height + 44];
  const places = layers.map((layer, node) => ({
    x: (layers.slice(0, node).filter((other) => other === layer).length - (sizes[node] - 1) / 2) * pitchX,
    y: layer * pitchY,
  }));
  const half = (Math.max(...sizes) * pitchX) / 2 + 90;
  const box = {left: half, top: height / 2 + 30, width: 2 * half, height: Math.max(...layers) * pitchY + height + 60};
  const drawing = canvas(parent, 'the state graph', box);
  for (const {from, to, move} of graph.arrows) drawArrow(drawing, places[from], places[to], move, height, pitchY);
  graph.nodes.forEach((node, i) => {
    const {x, y} = places[i];
    const group = svg(drawing, 'g', {'font-family': '"DejaVu Sans Mono", monospace'});
    svg(group, 'title').textContent = node.label;
    const kind = node.sign === '-' ? 'lost' : i < graph.starts && graph.starts < graph.nodes.length ? 'start' : '';
    svg(group, 'rect', {x: x - width / 2, y: y - height / 2, width, height, rx: 6, class: `node ${kind}`});
    texts[i].forEach((line, row) => svgText(group, x, y + 13 * (row - (texts[i].length - 1) / 2), line, 12));
  });
  const names = graph.nodes[0].picture.variables.map(({name}) => name).join(', ');
  if (names) html(parent, 'p', 'aside', `Each box shows ${names}.`);
}

/**
 * An arrow to the next layer is straight; any other bends, so as to miss the nodes between.
 * @param {Element} drawing
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {string} move
 * @param {number} height of a node
 * @param {number} pitch from one layer to the next
 */
function drawArrow(drawing, from, to, move, height, pitch) {
  const steps = Math.round((to.y - from.y) / pitch);
  const down = steps < 0 ? -1 : 1;
  const start = {x: from.x - (steps === 0 ? 6 : 0), y: from.y + (down * height) / 2};
  const end = {x: to.x + (steps === 0 ? 6 : 0), y: to.y + ((steps === 0 ? 1 : -down) * height) / 2};
  const bend = steps === 1 ? 0 : Math.min(160, 36 * Math.abs(steps)) * (steps % 2 === 0 ? 1 : -1);
  const via = {x: (start.x + end.x) / 2 + bend, y: (start.y + end.y) / 2 + (steps === 0 ? 36 : 0)};
  const d = `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}`;
  svg(svg(drawing, 'path', {d, class: 'arrow'}), 'title').textContent = move;
  const angle = (Math.atan2(end.y - via.y, end.x - via.x) * 180) / Math.PI;
  svg(drawing, 'path', {d: 'M0 0l-8 -3.5v7z', class: 'arrow-head', transform: `translate(${end.x} ${end.y}) rotate(${angle})`});
}
