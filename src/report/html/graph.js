/* global html, svg, canvas, svgText, liveLine, rove, FULL, EMPTY */
/* exported drawGraph */

/**
 * @typedef {{grids: Grid[], names: string[], values: string[], label: string, turn: string, sign: string}} GraphNode
 * @typedef {{from: number, to: number, move: string}} Arrow
 * @typedef {{nodes: GraphNode[], starts: number, arrows: Arrow[]}} Graph
 */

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
function nodeLines({grids, values, turn, sign}) {
  const lines = grids.flatMap(({squares, columns}) =>
    Array.from({length: squares.length / columns.length}, (_, row) =>
      squares.slice(row * columns.length, (row + 1) * columns.length)
        .map((text) => (text === FULL ? '■' : text === EMPTY ? '□' : text)).join(' ')));
  return [...lines, values.join(', '), turn, sign.replace('-', '−')].filter((line) => line);
}

/**
 * @param {Element} parent
 * @param {Graph} graph
 */
function drawGraph(parent, graph) {
  const texts = graph.nodes.map(nodeLines);
  const width = 14 + 7.4 * Math.max(...texts.flat().map((text) => [...text].length));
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
  const arrows = graph.arrows.map(({from, to, move}) => drawArrow(drawing, places[from], places[to], move, height, pitchY));
  const line = liveLine(parent, 'Choose a position to see its moves.');
  const groups = graph.nodes.map((node, i) => {
    const {x, y} = places[i];
    const group = svg(drawing, 'g', {'font-family': '"DejaVu Sans Mono", monospace'});
    group.setAttribute('aria-label', node.label);
    const kind = node.sign === '-' ? 'lost' : i < graph.starts && graph.starts < graph.nodes.length ? 'start' : '';
    svg(group, 'rect', {x: x - width / 2, y: y - height / 2, width, height, rx: 6, class: `node ${kind}`});
    texts[i].forEach((text, row) => svgText(group, x, y + 13 * (row - (texts[i].length - 1) / 2), text, 12));
    return group;
  });
  rove(drawing, 'the state graph', groups, () => 1);
  drawing.parentElement?.addEventListener('focusin', (event) => {
    const chosen = groups.findIndex((group) => group === event.target);
    if (chosen < 0) return;
    arrows.forEach((arrow, i) => arrow.classList.toggle('chosen', graph.arrows[i].from === chosen));
    const moves = graph.arrows.filter(({from}) => from === chosen).map(({move}) => move);
    line.textContent = `${graph.nodes[chosen].label}. ${moves.length ? `Moves: ${moves.join(', ')}.` : 'No move is drawn from it.'}`;
  });
  // The starts are in the middle, which a narrow page would hide.
  const frame = /** @type {HTMLElement} */ (drawing.parentElement);
  new ResizeObserver(() => frame.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, 0)).observe(frame);
  const names = graph.nodes[0].names.join(', ');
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
 * @returns {SVGElement}
 */
function drawArrow(drawing, from, to, move, height, pitch) {
  const steps = Math.round((to.y - from.y) / pitch);
  const down = steps < 0 ? -1 : 1;
  const start = {x: from.x - (steps === 0 ? 6 : 0), y: from.y + (down * height) / 2};
  const end = {x: to.x + (steps === 0 ? 6 : 0), y: to.y + ((steps === 0 ? 1 : -down) * height) / 2};
  const bend = steps === 1 ? 0 : Math.min(160, 36 * Math.abs(steps)) * (steps % 2 === 0 ? 1 : -1);
  const via = {x: (start.x + end.x) / 2 + bend, y: (start.y + end.y) / 2 + (steps === 0 ? 36 : 0)};
  const d = `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}`;
  const arrow = svg(drawing, 'path', {d, class: 'arrow'});
  svg(arrow, 'title').textContent = move;
  const angle = (Math.atan2(end.y - via.y, end.x - via.x) * 180) / Math.PI;
  svg(drawing, 'path', {d: 'M0 0l-8 -3.5v7z', class: 'arrow-head', transform: `translate(${end.x} ${end.y}) rotate(${angle})`});
  return arrow;
}
