/* global svg, canvas, svgText, BigInt */
/* exported drawPlots */

const MOST_PLOTS = 2;

/**
 * How far each reading lies above the first. Integers are subtracted exactly, as they may differ in a last digit
 * that a float has no room for.
 * @param {Reading[]} readings
 * @returns {number[]}
 */
function heightsOf(readings) {
  if (readings.every(({text}) => /^-?\d+$/.test(text))) return readings.map(({text}) => Number(BigInt(text) - BigInt(readings[0].text)));
  return readings.map(({number}) => Number(number) - Number(readings[0].number));
}

/**
 * The exact values where they fit, and else as many digits as tell them apart.
 * @param {Reading[]} ends
 * @returns {string[]}
 */
function endLabels(ends) {
  const longest = 36;
  const texts = ends.map(({text}) => text);
  if (texts.every((text) => text.length <= longest) && new Set(texts).size === ends.length) return texts;
  if (texts.every((text) => /^-?\d+$/.test(text))) {
    return texts.map((text) => (text.length <= longest ? text : `${text.slice(0, 8)}…${text.slice(-12)} (${text.replace('-', '').length} digits)`));
  }
  for (let digits = 6; ; ++digits) {
    const rounded = ends.map(({number}) => `≈ ${Number(number).toPrecision(digits)}`);
    if (new Set(rounded).size === ends.length || digits === 17) return rounded;
  }
}

/**
 * One quantity along a play, unless it changes in a way that floats cannot show.
 * @param {Element} parent
 * @param {{step: number, reading: Reading}[]} points
 * @param {number} steps in the whole play
 * @param {number} current step
 */
function drawPlot(parent, points, steps, current) {
  const readings = points.map(({reading}) => reading);
  const heights = heightsOf(readings);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  if (!Number.isFinite(high - low) || (low === high && readings.some(({text}) => text !== readings[0].text))) return;
  const [width, height] = [290, low === high ? 0 : 56];
  const {name} = readings[0];
  const box = {left: 8, top: 40, width: width + 16, height: height + (low === high ? 50 : 64)};
  const plot = canvas(parent, `${name}, move by move`, box);
  plot.classList.add('plot');
  svgText(plot, width / 2, -31, name.length > 26 ? name : `${name}, move by move`, 13, 'label');
  const levels = [...new Set([high, low])];
  endLabels(levels.map((level) => readings[heights.indexOf(level)])).forEach((label, i) => {
    svg(plot, 'line', {x1: 0, x2: width, y1: i * height, y2: i * height, class: 'axis'});
    svgText(plot, 0, i ? height + 14 : -13, label, 12, 'label start level');
  });
  const places = points.map(({step}, i) => ({cx: (width * step) / steps, cy: (height * (high - heights[i])) / (high - low || 1)}));
  svg(plot, 'polyline', {points: places.map(({cx, cy}) => `${cx},${cy}`).join(' '), class: 'curve'});
  places.forEach((place, i) => {
    if (points[i].step === current) svg(plot, 'circle', {...place, r: 6, class: 'point current'});
    else if (places.length <= 50) svg(plot, 'circle', {...place, r: 2.5, class: 'point'});
  });
}

/**
 * Plots the claim's quantities or, if none is a number, the variables that it speaks of.
 * @param {Element} parent
 * @param {string[]} subjects those variables; empty for all
 * @param {Frame[]} frames
 * @param {number} current step
 */
function drawPlots(parent, subjects, frames, current) {
  /** @type {(part: 'variables' | 'quantities') => {step: number, reading: Reading}[][]} */
  const seriesOf = (part) => {
    const points = frames.flatMap(({step, picture}) => picture[part].map((reading) => ({step, reading})));
    const numeric = points.filter(({reading}) => reading.number !== null);
    const names = new Set(numeric.map(({reading}) => reading.name));
    return [...names].map((name) => numeric.filter(({reading}) => reading.name === name)).filter(({length}) => length > 1);
  };
  const quantities = seriesOf('quantities');
  const variables = seriesOf('variables').filter((points) =>
    points.length === frames.length && (!subjects.length || subjects.includes(points[0].reading.name)));
  const series = quantities.length ? quantities : variables;
  for (const points of series.slice(0, MOST_PLOTS)) drawPlot(parent, points, frames[frames.length - 1].step, current);
}
