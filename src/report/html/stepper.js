/* global html, pictureOf, drawBoards, drawReadings, drawPlots, drawMoveTable, captionOf, revealChange */
/* exported drawTrace, drawPrintedPlay */

/** @typedef {{scene: Scene, steps: {step: number, move: string, mover: string}[], ending: string}} Story */

/**
 * @param {Story} story
 * @returns {Frame[]}
 */
function framesOf({scene, steps}) {
  return steps.map((step, index) => ({...step, picture: pictureOf(scene, index)}));
}

/**
 * For paper: a board for each step or, where numbered pieces tell the whole story, just the last.
 * @param {HTMLElement} figure
 * @param {Story} story
 */
function drawPrintedPlay(figure, story) {
  const {scene} = story;
  const frames = framesOf(story);
  const strip = html(figure, 'div', 'strip');
  figure.querySelector('.stage')?.after(strip);
  const isTiling = scene.boards.every(({covered}) => covered);
  frames.forEach((frame, index) => {
    if (!scene.boards.length || (isTiling && index < frames.length - 1)) return;
    const panel = html(strip, 'div', isTiling ? 'panel whole' : 'panel');
    html(panel, 'p', '', `${frame.step ? `${frame.step}. ` : ''}${captionOf(frame)}`);
    drawBoards(panel, scene, frames, index);
  });
  drawPlots(html(strip, 'div', 'panel whole'), scene.subjects, frames, -1);
}

/**
 * A play to step through, by button, slider or arrow key.
 * @param {HTMLElement} figure
 * @param {Story} story
 */
function drawTrace(figure, story) {
  const {scene, ending} = story;
  const frames = framesOf(story);
  const stage = html(figure, 'div', 'stage');
  const boards = html(stage, 'div', 'boards');
  const side = html(stage, 'div', 'side');
  const controls = html(side, 'div', 'controls');
  const details = html(side, 'div');
  const plots = html(side, 'div');
  const last = frames.length - 1;
  let current = 0;

  const steps = [
    {name: 'first', symbol: '«', key: 'Home', target: () => 0},
    {name: 'previous', symbol: '‹', key: 'ArrowLeft', target: () => Math.max(0, current - 1)},
    {name: 'next', symbol: '›', key: 'ArrowRight', target: () => Math.min(last, current + 1)},
    {name: 'last', symbol: '»', key: 'End', target: () => last},
  ];
  const buttons = steps.map(({name, symbol, target}) => {
    const button = html(controls, 'button', name, symbol);
    button.setAttribute('aria-label', `${name} position`);
    button.addEventListener('click', () => show(target()));
    return button;
  });
  const slider = Object.assign(html(controls, 'input'), {type: 'range', min: '0', max: String(last)});
  slider.setAttribute('aria-label', 'move');
  slider.addEventListener('input', () => show(Number(slider.value)));

  /** @param {number} index */
  function show(index) {
    current = index;
    slider.value = String(index);
    buttons.forEach((button, i) => button.setAttribute('aria-disabled', String(steps[i].target() === index)));
    const {step} = frames[index];
    for (const part of [boards, details, plots]) part.replaceChildren();
    drawBoards(boards, scene, frames, index);
    revealChange(boards);
    html(details, 'p', 'move', `${step ? `Move ${step} of ${frames[last].step}: ` : ''}${captionOf(frames[index])}`);
    drawReadings(details, frames, index);
    if (ending) html(details, 'p', 'ending', index === last ? ending : '');
    drawPlots(plots, scene.subjects, frames, step);
  }

  stage.tabIndex = 0;
  stage.setAttribute('role', 'group');
  stage.setAttribute('aria-label', 'a play, to step through with the arrow keys');
  stage.addEventListener('keydown', (event) => {
    const step = steps.find(({key}) => key === event.key);
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(step.target());
  });
  details.setAttribute('aria-live', 'polite');
  const all = html(figure, 'details', last === 0 ? 'all-moves on-paper' : 'all-moves');
  html(all, 'summary', '', 'All the moves');
  drawMoveTable(all, frames);
  if (ending) html(all, 'p', 'ending', ending);
  if (last === 0) controls.remove();
  if (!scene.boards.length) boards.remove();
  show(0);
}
